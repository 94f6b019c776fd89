import { rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join, posix } from 'node:path';
import { replaceFile } from '../../system/atomic-file.js';
import type { Environment } from '../../system/secrets.js';
import { SCHEDULER_LOG, tryProgram, runProgram, xmlText, type ScheduledTask, type Scheduler } from './scheduler.js';

const string = (text: string): string => `<string>${xmlText(text)}</string>`;

const propertyList = ({
  id,
  dir,
  command,
  env,
  minutes,
}: ScheduledTask): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(id)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${Object.entries(env)
      .map(([name, value]) => `<key>${name}</key>${string(value)}`)
      .join('\n    ')}
  </dict>
  <key>StartInterval</key><integer>${minutes * 60}</integer>
  <key>RunAtLoad</key><true/>
  <key>StandardErrorPath</key>${string(posix.join(dir, SCHEDULER_LOG))}
</dict>
</plist>
`;

const agentFile = (id: string, env: Environment): string =>
  join(env.HOME ?? homedir(), 'Library', 'LaunchAgents', `${id}.plist`);

const session = (): string => `gui/${userInfo().uid}`;

export const launchd: Scheduler = {
  entries: (task) => [{ name: `${task.id}.plist`, text: propertyList(task) }],

  async install(task, env) {
    await runProgram(['launchctl', 'print', session()], env);
    await tryProgram(['launchctl', 'bootout', `${session()}/${task.id}`], env);
    replaceFile(agentFile(task.id, env), propertyList(task), 0o644);
    await runProgram(['launchctl', 'bootstrap', session(), agentFile(task.id, env)], env);
    const notes = ['launchd calls only while you are logged in. What falls due meanwhile is collected when you are.'];
    if (/\/(Desktop|Documents|Downloads|Volumes)\//.test(`${task.dir}/`)) {
      notes.push(
        `macOS may keep scheduled programs out of this folder. If so, give ${task.command[0]} Full Disk Access.`,
      );
    }
    return notes;
  },

  async remove(id, env) {
    await runProgram(['launchctl', 'bootout', `${session()}/${id}`], env);
    rmSync(agentFile(id, env), { force: true });
  },

  has: async (id, env) => (await tryProgram(['launchctl', 'print', `${session()}/${id}`], env)).ok,
};
