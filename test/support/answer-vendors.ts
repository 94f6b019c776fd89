// Each answer engine's protocol, with replies in the shape that its vendor's SDK declares.
import { text } from 'node:stream/consumers';
import { send, serve } from './server.js';

export const KEY = 'sk-test/51b0+e7';

/** What an engine is to say. Without `consulted` it does not search. */
export interface Said {
  consulted?: string[];
  cited?: string[];
  failed?: boolean;
  brokeOff?: boolean;
  model?: string;
}

export interface Asked {
  path: string;
  params: URLSearchParams;
  headers: Record<string, any>;
  body: any;
}

const bearer = ({ headers }: Asked) => headers.authorization?.replace('Bearer ', '');
const QUERY = 'wild bees';

export const ANSWER_VENDORS = {
  openai: {
    variable: 'OPENAI_API_KEY',
    path: '/v1/responses',
    key: bearer,
    question: ({ body }: Asked) => body.input,
    reply: ({ consulted, cited = [], failed, brokeOff, model }: Said, { body }: Asked) => ({
      status: brokeOff ? 'incomplete' : 'completed',
      incomplete_details: brokeOff ? { reason: 'max_output_tokens' } : null,
      error: null,
      model,
      output: [
        { type: 'reasoning', summary: [] },
        consulted && {
          type: 'web_search_call',
          status: failed ? 'failed' : 'completed',
          action: {
            type: 'search',
            query: QUERY,
            sources: body.include?.includes('web_search_call.action.sources')
              ? [{ type: 'api', name: 'weather' }, ...consulted.map((url) => ({ type: 'url', url }))]
              : undefined,
          },
        },
        {
          type: 'message',
          content: [
            {
              type: 'output_text',
              text: 'They fly.',
              annotations: cited.map((url) => ({ type: 'url_citation', url })),
            },
          ],
        },
      ].filter(Boolean),
      usage: { input_tokens: 90, output_tokens: 10, total_tokens: 100 },
    }),
  },

  anthropic: {
    variable: 'ANTHROPIC_API_KEY',
    path: '/v1/messages',
    key: bearer,
    question: ({ body }: Asked) => body.messages[0].content,
    reply: ({ consulted, cited = [], failed, brokeOff, model }: Said) => ({
      model,
      stop_reason: brokeOff ? 'pause_turn' : 'end_turn',
      content: [
        { type: 'thinking', thinking: 'Hmm.' },
        consulted && { type: 'server_tool_use', name: 'web_search', input: { query: QUERY } },
        consulted && {
          type: 'web_search_tool_result',
          content: failed
            ? { type: 'web_search_tool_result_error', error_code: 'unavailable' }
            : consulted.map((url) => ({ type: 'web_search_result', url, page_age: null })),
        },
        { type: 'text', text: 'They ', citations: null },
        { type: 'text', text: 'fly.', citations: cited.map((url) => ({ type: 'web_search_result_location', url })) },
      ].filter(Boolean),
      usage: { input_tokens: 90, output_tokens: 10, server_tool_use: consulted ? { web_search_requests: 1 } : null },
    }),
  },

  perplexity: {
    variable: 'PERPLEXITY_API_KEY',
    path: '/v1/responses',
    key: bearer,
    question: ({ body }: Asked) => body.input,
    reply({ consulted, cited = [], failed, brokeOff, model }: Said) {
      const results = failed
        ? []
        : [...new Set([...(consulted ?? []), ...cited])].map((url, n) => ({ id: n + 1, url }));
      const marks = cited.map((url) => `[${results.find((result) => result.url === url)?.id}]`).join('');
      return {
        status: brokeOff ? 'failed' : 'completed',
        model,
        output: [
          consulted && { type: 'search_results', queries: [QUERY], results },
          { type: 'message', content: [{ type: 'output_text', text: `They fly.${marks} It was [2024].` }] },
        ].filter(Boolean),
        usage: { total_tokens: 100, cost: { currency: 'USD', total_cost: 0.02 } },
      };
    },
  },

  serpapi: {
    variable: 'SERPAPI_API_KEY',
    path: '/search.json',
    key: ({ params }: Asked) => params.get('api_key'),
    question: ({ params }: Asked) => params.get('q'),
    reply({ consulted, cited = [], failed, brokeOff }: Said, { params }: Asked) {
      const overview = {
        text_blocks: [{ type: 'list', list: [{ snippet: 'They fly.', reference_indexes: [0] }] }],
        references: brokeOff ? undefined : cited.map((link, index) => ({ link, index })),
      };
      const first = failed ? { error: "Can't generate an AI overview right now." } : { page_token: 'token' };
      const isSecond = params.get('engine') === 'google_ai_overview' && params.get('page_token') === 'token';
      return { search_metadata: { status: 'Success' }, ai_overview: consulted && (isSecond ? overview : first) };
    },
  },
};

/** A server that speaks one vendor's protocol, and says what `say` returns for each question. */
export async function answerServer(type: keyof typeof ANSWER_VENDORS, say: (question: string, n: number) => Said) {
  const vendor = ANSWER_VENDORS[type];
  const engine = { say, questions: [] as string[], override: undefined as [number, string] | undefined };
  let said: Said = {};
  const server = await serve(async (request, response) => {
    const { pathname: path, searchParams: params } = new URL(request.url!, 'http://127.0.0.1');
    const asked = { path, params, headers: request.headers, body: JSON.parse((await text(request)) || 'null') };
    if (path !== vendor.path) return send(response, 404);
    if (vendor.key(asked) !== KEY) return send(response, 401, `Incorrect key: ${vendor.key(asked)}`);
    if (engine.override) return send(response, ...engine.override);
    const question = vendor.question(asked);
    if (question) said = { model: 'model-1', ...engine.say(question, engine.questions.push(question)) };
    send(response, 200, JSON.stringify(vendor.reply(said, asked)));
  });
  const model = type !== 'serpapi' && { model: 'model' };
  const source = { name: 'chat', type, url: server.origin, ...model, questions: ['Why?'], requestsPerSecond: 1000 };
  return Object.assign(engine, { source, env: { [vendor.variable]: KEY } });
}
