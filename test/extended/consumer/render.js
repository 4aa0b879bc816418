// Prints the server-rendered markup of the framework that the argument names.
import { fetchAdapter } from 'mcp-web-components/fetch';

const framework = process.argv[2];
const { renderToString } = await import(
  framework === 'vue' ? 'vue/server-renderer' : 'react-dom/server'
);
const { app } = await import(`./${framework}-app.js`);
process.stdout.write(await renderToString(app(fetchAdapter('/api'))));
