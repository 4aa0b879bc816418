// The released commits. Their folders are frozen: if a test of one fails, mend the kit.
import * as secondBackend from './01a3055/backend.js';
import * as secondExchanges from './01a3055/exchanges.js';
import * as secondSurface from './01a3055/surface.js';
import * as thirdSurface from './b6d3cc0/surface.js';
import * as firstBackend from './c5c8c74/backend.js';
import * as firstExchanges from './c5c8c74/exchanges.js';
import * as firstSurface from './c5c8c74/surface.js';

export const RELEASES = {
  c5c8c74: { ...firstSurface, ...firstExchanges, ...firstBackend },
  '01a3055': { ...secondSurface, ...secondExchanges, ...secondBackend },
};

/** The public names that each release added. */
export const SURFACES = { c5c8c74: firstSurface, '01a3055': secondSurface, b6d3cc0: thirdSurface };
