import { cronTimes, type ScheduledTask } from './scheduler.js';

/** A workflow for a repository that is the workspace. `secrets` are the names of the variables that it needs. */
export const githubWorkflow = (task: Pick<ScheduledTask, 'id' | 'minutes'>, secrets: readonly string[]): string =>
  `# Save this as .github/workflows/topictrail.yml in a private repository that holds
# topics/ and a package.json that depends on topictrail. The archive is committed to it.
name: topictrail
on:
  schedule:
    - cron: '${cronTimes({ id: task.id, minutes: Math.max(5, task.minutes) })}'
  workflow_dispatch:
concurrency: topictrail
permissions:
  contents: write
jobs:
  collect:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The branch as it is now, not as it was when this run joined the queue.
          ref: \${{ github.ref }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci && npm run build --if-present
      - name: Collect the rounds that are due
        # A job is killed after six hours. Stopping sooner leaves time to save the open round.
        run: timeout --signal=INT --kill-after=5m 330m npx --no -- topictrail run --due --caller github || [ $? -eq 3 ]
        env:
${secrets.map((name) => `          ${name}: \${{ secrets.${name} }}`).join('\n')}
      - name: Save the archive
        if: always()
        run: |
          git config user.name topictrail
          git config user.email topictrail@localhost
          git add --force archive
          git diff --cached --quiet || { git commit -m 'Collect due rounds' && git pull --rebase && git push; }
`;
