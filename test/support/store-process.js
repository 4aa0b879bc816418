// A fileStore in a process of its own, which answers its parent's requests.
import { fileStore } from 'mcp-web-components/connections';

const store = fileStore(process.argv[2]);
process.on('message', ({ id, method, args }) =>
  store[method](...args).then(
    (value) => process.send({ id, value }),
    (error) => process.send({ id, error }),
  ),
);
