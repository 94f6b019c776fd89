import { CODE_METHOD } from '../../analysis/findings/coding.js';
import { agreementRows, disagreementRows, type AgreementRow } from '../../analysis/measures/coding/agreement.js';
import { codedIn } from '../../analysis/measures/coding/coded.js';
import { estimateRows, matchingTally, type EstimateRow } from '../../analysis/measures/coding/estimates.js';
import { codesTally, type CodeRow } from '../../analysis/tables/codes.js';
import { NONE, inRound, percent, range, whole } from '../../analysis/wording.js';
import type { Grid } from '../model.js';
import type { ReportPart } from '../parts.js';
import { ofRound } from '../results.js';

const MOST_CODES = 20;

function estimatesGrid(rows: readonly EstimateRow[], { frame, framePages, coded, drawn }: EstimateRow): Grid {
  const basis = drawn ? 'From a random sample' : 'This holds only if the coded pages are a random sample: there are';
  return {
    kind: 'grid',
    title: `Codes among the ${whole(framePages)} ${frame}`,
    note: `${basis}${drawn ? ' of' : ''} ${whole(coded)}. The interval also spans the pages on which coders disagree.`,
    head: ['Code', 'In the sample', 'Share', '95% interval', 'Estimated pages'],
    rows: rows
      .filter((row) => row.frame === frame)
      .slice(0, MOST_CODES)
      .map(({ code, pages, share, low, high, estimatedPages }) => [
        code,
        whole(pages),
        percent(share),
        range(low, high, percent),
        whole(estimatedPages),
      ]),
  };
}

function fatesGrid(rows: readonly CodeRow[], round: string): Grid {
  return {
    kind: 'grid',
    title: `What became of the coded pages, ${inRound(round)}`,
    head: ['Code', 'Matching', 'Disappeared', 'Unknown'],
    rows: ofRound(rows, round)
      .filter(({ code }) => code !== null)
      .slice(0, MOST_CODES)
      .map(({ code, trel, intermittent, inaccessible, noMatch, unknown }) => [
        code ?? '',
        whole(trel + intermittent),
        whole(inaccessible + noMatch),
        whole(unknown),
      ]),
    detail: true,
  };
}

const agreementGrid = (rows: readonly AgreementRow[]): Grid => ({
  kind: 'grid',
  title: 'How well the coders agree',
  note: 'A disputed code counts only where most of its coders gave it. A row with the coder "agreed" settles it.',
  head: ['Code', 'Coded twice or more', 'Agreed', "Krippendorff's alpha"],
  rows: rows
    .slice(0, MOST_CODES + 1)
    .map(({ code, coded, agreed, alpha }) => [
      code ?? 'All codes',
      whole(coded),
      whole(agreed),
      alpha?.toFixed(2) ?? NONE,
    ]),
});

export const codesPart: ReportPart = {
  needs: [matchingTally, codesTally],
  write({ study, scan, last }) {
    const coded = codedIn(study);
    if (coded.length === 0) return { sections: [] };
    const estimates = estimateRows(scan, coded);
    const agreement = agreementRows(coded);
    const codes = scan.resultOf(codesTally);
    const firstOfEachFrame = estimates.filter(({ frame }, place) => frame !== estimates[place - 1]?.frame);
    const blocks = [
      ...firstOfEachFrame.map((first) => estimatesGrid(estimates, first)),
      fatesGrid(codes, last),
      agreementGrid(agreement),
    ].filter(({ rows }) => rows.length > 0);
    const methods = estimates.length > 0 ? [CODE_METHOD] : [];
    return {
      sections: blocks.length > 0 ? [{ id: 'codes', title: 'Your codes', blocks, methods }] : [],
      tables: { codes, 'code-estimates': estimates, agreement, disagreements: disagreementRows(coded) },
    };
  },
};
