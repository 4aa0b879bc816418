import type { Servers } from './servers.js';
import type { Translate } from './words.js';

export interface PanelModel {
  servers: Servers;
  t: Translate;
  /** Resolves when the panel has been drawn. */
  redraw(): Promise<unknown>;
}
