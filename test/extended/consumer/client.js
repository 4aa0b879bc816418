import { fetchAdapter } from 'mcp-web-components/fetch';

window.events = [];
const root = document.querySelector('#root');
const adapter = fetchAdapter('/api');
if (root.dataset.framework === 'vue') {
  (await import('./vue-app.js')).app(adapter).mount(root);
} else {
  const [{ hydrateRoot }, { app }] = await Promise.all([
    import('react-dom/client'),
    import('./react-app.js'),
  ]);
  hydrateRoot(root, app(adapter));
}
