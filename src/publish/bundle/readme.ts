import type { Study } from '../../analysis/study.js';
import type { Table } from '../../analysis/tables/table.js';
import { isoDay } from '../../system/clock.js';
import { counted } from '../../system/printable.js';
import { VERSION } from '../../system/version.js';

interface Contents {
  readonly name: string;
  readonly study: Study;
  readonly digest: string;
  readonly filters: readonly string[];
  readonly tables: readonly Table[];
  readonly hasEvidence: boolean;
}

/** What someone who finds the deposit years later needs to know first. */
export function readmeOf({ name, study, digest, filters, tables, hasEvidence }: Contents): string {
  const { rounds, judgements } = study;
  const dates = [...new Set([rounds[0], rounds.at(-1)].map((round) => isoDay(round?.date ?? 0)))].join(' to ');
  const files = [
    ['report.html, results.json', 'The results, for people and for programs.'],
    ['topic.json', 'The query, the sources and the settings.'],
    ['datapackage.json', 'Every file, and the type and meaning of every column, as a Frictionless data package.'],
    ['SHA256SUMS', 'Checksums. Test them with `sha256sum -c SHA256SUMS`.'],
    ...(hasEvidence
      ? [['evidence.wacz', 'What the sites replied, as a web archive with a WARC file for each round.']]
      : []),
    ...tables.map((table) => [`tables/${table.name}.csv`, `A row for each ${table.rowFor}.`]),
  ];
  const facts = [
    `- Rounds: ${counted(rounds.length, 'round')}, ${dates}`,
    ...(filters.length > 0 ? [`- Filters: ${filters.join('; ')}`] : []),
    `- Digest of the facts: \`${digest}\``,
    ...(judgements.all.length > 0
      ? [`- Digest of the researcher's judgements, which are applied: \`${judgements.digest()}\``]
      : []),
  ];
  return `# ${name}

A study of one topic on the Web, made with topictrail ${VERSION} by the method of Bar-Ilan and Peritz, "A Method for
Measuring the Evolution of a Topic on the Web". The report defines its terms.

${facts.join('\n')}

| File | Holds |
| --- | --- |
${files.map((row) => `| ${row.join(' | ')} |`).join('\n')}

The tables are CSV in UTF-8. An empty cell is an absent value, and times are in UTC. Text that a spreadsheet would run as
a formula has an apostrophe before it. \`topictrail import NAME tables/observations.csv\` gives the same fates and
statuses in a new topic.
`;
}
