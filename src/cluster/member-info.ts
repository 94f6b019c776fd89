import { hostname } from 'node:os';
import { z } from 'zod';
import { findPrograms } from '../extract/programs.js';
import { VERSION } from '../system/version.js';
import type { VisitSettings } from '../model/visit.js';
import type { Workspace } from '../workspace/workspace.js';
import { requireChromium } from '../visit/render/chromium.js';

/** Every field has a fallback, so that any version can read what another version wrote. */
const infoSchema = z.object({
  name: z.string().max(300).catch('without a name'),
  version: z.string().max(100).catch('unknown'),
  /** How many hosts a worker serves at once. */
  slots: z.int().positive().catch(1),
  /** What a worker has, or what a coordinator's topic needs. */
  ocr: z.array(z.string()).catch([]),
  render: z.boolean().catch(false),
  readers: z.array(z.string()).catch([]),
  ghostscript: z.boolean().catch(false),
});

/** What a worker or a coordinator says of itself. */
export type MemberInfo = z.infer<typeof infoSchema>;

export function readMemberInfo(json: string): MemberInfo {
  try {
    return infoSchema.parse(JSON.parse(json));
  } catch {
    return infoSchema.parse({});
  }
}

function canRender({ env }: Workspace): boolean {
  try {
    return Boolean(requireChromium(env));
  } catch {
    return false;
  }
}

export async function workerInfo(workspace: Workspace, slots: number): Promise<MemberInfo> {
  const { ghostscript, tesseract } = await findPrograms(workspace.env);
  return {
    name: `${hostname()}:${process.pid}`,
    version: VERSION,
    slots,
    ocr: [...(tesseract?.languages ?? [])],
    render: canRender(workspace),
    readers: workspace.readers.map(({ name }) => name),
    ghostscript: ghostscript !== undefined,
  };
}

export async function coordinatorInfo(workspace: Workspace, { ocr, render }: VisitSettings): Promise<MemberInfo> {
  return { ...(await workerInfo(workspace, 1)), ocr: ocr?.split('+') ?? [], render };
}

/** Why a worker might judge a coordinator's documents differently, if it might. Both of them show this text. */
export function incompatibility(worker: MemberInfo, coordinator: MemberInfo): string | undefined {
  if (worker.version !== coordinator.version) {
    return `the worker runs topictrail ${worker.version}, and the coordinator ${coordinator.version}`;
  }
  const language = coordinator.ocr.find((needed) => !worker.ocr.includes(needed));
  if (language) return `the topic asks for OCR in "${language}", and the worker has no Tesseract with that language`;
  if (coordinator.render && !worker.render) return 'the topic asks for rendering, and the worker has no Chromium';
  const [ours, theirs] = [worker, coordinator].map(({ readers }) => readers.join(', ') || 'none');
  return ours === theirs ? undefined : `the worker's own readers (${ours}) are not the coordinator's (${theirs})`;
}
