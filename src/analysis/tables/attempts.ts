import { ROUND, column, datetime, type Table } from './table.js';

export const attempts: Table = {
  name: 'attempts',
  rowFor: 'attempt at a URL, with where its evidence lies',
  columns: () => [
    ROUND,
    column('url', 'string', 'The URL.'),
    column('time', 'datetime', 'When the attempt ended.'),
    column('outcome', 'string', 'match, no-match, inaccessible or unknown, as recorded and before any judgement.'),
    column('reason', 'string', 'Why it was inaccessible or unknown.'),
    column('detail', 'string', 'The cause, for people.'),
    column('decisive', 'boolean', "Whether it gave the round's outcome."),
    column('void', 'boolean', 'Whether it was made while our own network was in doubt, and so made again.'),
    column('status', 'integer', 'The HTTP status of the last reply.'),
    column('finalUrl', 'string', 'The end of its redirects.'),
    column('redirects', 'integer', 'The redirects that were followed.'),
    column('contentType', 'string', 'The Content-Type that the server claimed.'),
    column('lastModified', 'string', 'The Last-Modified header, as it was sent.'),
    column('bytes', 'integer', 'The size of the body as it was sent.'),
    column('payloadDigest', 'string', 'The digest of that body.'),
    column('reader', 'string', 'The reader that gave its text.'),
    column('warcFile', 'string', "The file in the archive's warc folder that holds the reply."),
    column('warcOffset', 'integer', "The byte at which the reply's record begins."),
  ],
  *rows(study) {
    const { facts } = study;
    const labels = new Map(study.rounds.map(({ id, label }) => [id, label]));
    for (const page of study.pages()) {
      for (const { id, url } of page.urls) {
        for (const attempt of facts.attempts(id)) {
          const { at, outcome, decisive, finalUrl, hops, document, record } = attempt;
          const round = labels.get(attempt.round);
          if (round === undefined) continue;
          yield {
            round,
            url,
            time: datetime(at),
            outcome,
            reason: attempt.reason ?? null,
            detail: attempt.detail ?? null,
            decisive,
            void: attempt.void,
            status: attempt.status ?? null,
            finalUrl,
            redirects: hops.length,
            contentType: attempt.declaredType ?? null,
            lastModified: attempt.lastModified ?? null,
            bytes: attempt.size ?? null,
            payloadDigest: attempt.payloadDigest ?? null,
            reader: document === undefined ? null : facts.document(document).reader,
            warcFile: record?.file ?? null,
            warcOffset: record?.offset ?? null,
          };
        }
      }
    }
  },
};

export const revisions: Table = {
  name: 'revisions',
  rowFor: 'observation that "rejudge --apply" changed',
  columns: () => [
    column('rejudging', 'integer', 'The number of the rejudging, from 1.'),
    column('time', 'datetime', 'When it was made.'),
    column('version', 'string', 'The version of topictrail that made it.'),
    ROUND,
    column('url', 'string', 'The URL.'),
    column('wasOutcome', 'string', 'The outcome before.'),
    column('wasReason', 'string', 'The reason before.'),
    column('outcome', 'string', 'The outcome after.'),
    column('reason', 'string', 'The reason after.'),
    column('textChanged', 'boolean', 'Whether another text was read from the same reply.'),
  ],
  *rows({ rounds, facts }) {
    const labels = new Map(rounds.map(({ id, label }) => [id, label]));
    for (const { rejudging, url, wasOutcome, outcome, textChanged, ...revision } of facts.revisions()) {
      const round = labels.get(revision.round);
      const made = facts.rejudgings[rejudging - 1];
      if (round === undefined || !made) continue;
      const wasReason = revision.wasReason ?? null;
      const reason = revision.reason ?? null;
      const { at, version } = made;
      yield { rejudging, time: datetime(at), version, round, url, wasOutcome, wasReason, outcome, reason, textChanged };
    }
  },
};
