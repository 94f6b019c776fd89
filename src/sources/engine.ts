/** A search engine's adapter. */
export interface Engine {
  readonly type: string;
}
