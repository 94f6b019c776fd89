import { defineConfig } from 'vitest/config';

// The time limits only catch hangs: speed is measured in bench/.
export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'offline',
          include: ['test/**/*.test.ts'],
          exclude: ['test/real/**'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
      { test: { name: 'real', include: ['test/real/**/*.test.ts'], testTimeout: 300_000, hookTimeout: 400_000 } },
    ],
    maxWorkers: 3,
  },
});
