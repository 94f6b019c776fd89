// The CPU time of reading PDFs, against pdftotext's. Ours includes start-up and testing the query.
import { need, REPEATS, measure, median, topictrail } from './support/measure.mjs';

const files = ['R-FAQ', 'R-admin', 'R-data', 'R-exts', 'R-intro', 'R-ints', 'R-lang', 'fullrefman'].map((name) =>
  need(`/usr/share/R/doc/manual/${name}.pdf`, 'r-doc-pdf'),
);
need('/usr/bin/pdftotext', 'poppler-utils');

const [ours, theirs] = [[], []];
for (let repeat = 0; repeat < REPEATS; repeat += 1) {
  const { cpu, stdout } = await topictrail('.', ['check', '--json', '--query', 'vector -informetrics', ...files]);
  // An absence is settled only by the whole text.
  if (stdout.match(/"outcome":"match"/g)?.length !== files.length) throw new Error(`Not all read in full:\n${stdout}`);
  ours.push(cpu);
  theirs.push((await measure('sh', ['-c', 'for file; do pdftotext "$file" /dev/null; done', 'sh', ...files])).cpu);
}
const ratio = (median(ours) / median(theirs)).toFixed(2);
console.log(
  `topictrail ${median(ours).toFixed(1)} CPU-s, pdftotext ${median(theirs).toFixed(1)} CPU-s: ${ratio}x its time`,
);
