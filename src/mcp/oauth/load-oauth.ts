import { onDemand } from '../../core/util/on-demand.js';

export const loadOAuth = onDemand('oauth', () => import('./oauth-in-page.js'));
