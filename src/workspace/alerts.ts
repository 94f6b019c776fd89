import { z } from 'zod';

export const DEFAULT_WEBHOOK = 'TOPICTRAIL_WEBHOOK';

const WEBHOOK_VARIABLE = new RegExp(`^${DEFAULT_WEBHOOK}\\w*$`);

export const isWebhookVariable = (text: string): boolean => WEBHOOK_VARIABLE.test(text);

/** One bare address. A display name, a comma or a line break could add a recipient or a header. */
export const isMailAddress = (text: string): boolean => /^[^\s\p{Cc}@<>()[\],;:"\\]+@[\p{L}\p{N}.-]+$/u.test(text);

const share = z.number().min(0).max(1);

const WEBHOOK_FORM = `Write true, and keep the webhook's address in .env as ${DEFAULT_WEBHOOK}: it is a secret.`;

/** Who is told of a topic's rounds, and of what. It holds no secret: those are in the environment. */
export const alertsSchema = z.strictObject({
  email: z
    .array(z.string().refine(isMailAddress, 'This is not one e-mail address, such as "ada@example.org".'), {
      error: 'List the addresses in square brackets, as in ["ada@example.org"].',
    })
    .default([])
    .describe('Addresses to write to, through the mail server named in .env.'),
  webhook: z
    .union([z.boolean(), z.string().regex(WEBHOOK_VARIABLE, WEBHOOK_FORM)], WEBHOOK_FORM)
    .default(false)
    .describe(`true posts to the address in ${DEFAULT_WEBHOOK}. Or name a variable such as ${DEFAULT_WEBHOOK}_LAB.`),
  onlyNews: z.boolean().default(false).describe('Send nothing when there is nothing to tell.'),
  minChange: share.default(0).describe('The least word distance, from 0 to 1, at which a page is listed as changed.'),
  minDrift: share.default(0.1).describe('The least change at an engine, from 0 to 1, that is reported.'),
  flood: z
    .int()
    .min(2)
    .default(20)
    .describe('How many new pages from one site are a flood, if they also more than double its pages.'),
});

export type AlertSettings = z.output<typeof alertsSchema>;
