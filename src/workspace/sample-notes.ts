import type { Page } from '../analysis/classify/pages.js';
import type { Study } from '../analysis/study.js';
import { counted } from '../system/printable.js';

/** What each sampled source did with a page in one round, in a sentence. A status says only that it gave the page. */
export function sampleNotes({ facts, rounds, sources }: Study, page: Page, t: number): string[] {
  const round = rounds[t];
  const seen = page.history[t];
  if (!round || !seen) return [];
  const isOwn = (url: string): boolean => page.urls.some((each) => each.url === url);

  function ofAnswers(id: number, name: string): string[] {
    const searched = facts.answers(id).filter(({ source, outcome }) => source === name && outcome === 'searched');
    const consulting = searched.filter(({ urls }) => urls.some(isOwn));
    const citing = consulting.filter(({ urls, cited }) => urls.slice(0, cited).some(isOwn));
    const questions = [...new Set(citing.map(({ question }) => `"${question}"`))];
    const asked = questions.length > 0 ? `, for ${questions.join(', ')}` : '';
    return [
      `${name} consulted it in ${consulting.length} of ${counted(searched.length, 'answer')} and cited it in ` +
        `${citing.length}${asked}.`,
    ];
  }

  function ofTop(id: number, name: string): string[] {
    const chunk = [...facts.chunks(id)].find(({ source, purpose }) => source === name && purpose === 'search');
    const rank = chunk && [...facts.retrievals(id, chunk.id)].find(({ url }) => isOwn(url))?.rank;
    return rank ? [`${name} ranked it ${rank} of ${chunk.results}.`] : [];
  }

  return sources.flatMap(({ name, searches }) => {
    const sample = searches[t]?.profile.sample;
    if (sample && seen.settled?.includes(name)) return [`Probes showed that it has left the index of ${name}.`];
    if (!sample || !seen.sources.includes(name)) return [];
    return sample === 'top' ? ofTop(round.id, name) : ofAnswers(round.id, name);
  });
}
