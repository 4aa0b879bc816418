import { onDemand } from '../../../core/on-demand.js';

export const loadOAuth = onDemand('oauth', () => import('./oauth-in-page.js'));
