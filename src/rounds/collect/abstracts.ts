// Many publishers keep programs out, so a scholarly work may be judged from the abstract that its source gave.
import type { RoundWriter } from '../../archive/round-writer.js';
import type { StoredUrl } from '../../archive/stores/urls.js';
import type { Extraction } from '../../model/document.js';
import type { Visit } from '../../model/visit.js';
import type { Matcher } from '../../query/match.js';
import type { Clock } from '../../system/clock.js';
import { addTo } from '../../system/maps.js';
import { judge } from '../../visit/judge.js';

export class AbstractJudge {
  constructor(
    private readonly round: RoundWriter,
    private readonly matcher: Matcher,
    private readonly clock: Clock,
  ) {}

  /** What takes the place of a visit, for a URL that its source says is not to be downloaded. */
  insteadOfDownload({ id, url }: StoredUrl): Visit | undefined {
    const abstract = this.round.abstractOf(id);
    return abstract?.insteadOfDownload ? this.visitOf(url, url, abstract.document) : undefined;
  }

  /** Settles the URLs whose own pages gave no evidence. A page that was read, or is gone, keeps its outcome. */
  settleUnread(): void {
    const { round } = this;
    const works = round.unreadWorks();
    const arrivals = new Map<string, number>();
    for (const { finalUrl } of works) addTo(arrivals, finalUrl);
    for (const { id, url, finalUrl } of works) {
      const abstract = round.abstractOf(id);
      // A DOI counts for the publisher that it led to, but works that met the same sign-in page are not one page.
      const address = arrivals.get(finalUrl) === 1 ? finalUrl : url;
      const visit = abstract && this.visitOf(url, address, abstract.document);
      if (visit?.verdict.outcome === 'match') round.decide(round.recordVisit(id, visit));
    }
  }

  private visitOf(url: string, finalUrl: string, document: Extraction): Visit {
    const verdict = judge(this.matcher, document, [url, finalUrl]);
    return { url, finalUrl, at: this.clock.now(), verdict, hops: [], others: [], document };
  }
}
