import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../support/ports.js';
import { daemon } from './daemon.js';

/** Debian's searx with Omega as its only engine. These settings replace its own, which name engines on the Internet. */
export async function startSearx(dir: string, omegaUrl: string) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const share = '/usr/share/python3-searx';
  const settings = {
    general: { debug: false, instance_name: 'test' },
    search: { safe_search: 0, autocomplete: '', default_lang: '', ban_time_on_fail: 2, max_ban_time_on_fail: 5 },
    server: {
      port,
      bind_address: '127.0.0.1',
      secret_key: 'test',
      base_url: false,
      image_proxy: false,
      http_protocol_version: '1.0',
    },
    ui: {
      static_path: `${share}/static`,
      templates_path: `${share}/templates`,
      default_theme: 'oscar',
      default_locale: 'en',
    },
    outgoing: { request_timeout: 15 },
    enabled_plugins: [],
    locales: { en: 'English' },
    doi_resolvers: { none: url },
    default_doi_resolver: 'none',
    engines: [
      {
        name: 'omega',
        shortcut: 'om',
        engine: 'json_engine',
        categories: 'general',
        enable_http: true,
        paging: true,
        page_size: 10,
        first_page_num: 0,
        search_url: `${omegaUrl}?FMT=json&P={query}&TOPDOC={pageno}`,
        results_query: 'hits',
        url_query: 'url',
        title_query: 'title',
        content_query: 'text',
      },
    ],
  };
  const file = join(dir, 'searx.yml');
  writeFileSync(file, JSON.stringify(settings));
  return {
    url,
    stop: await daemon(`${url}/config`, 'searx-run', [], { env: { ...process.env, SEARX_SETTINGS_PATH: file } }),
  };
}
