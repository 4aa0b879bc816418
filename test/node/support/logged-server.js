// Real SDK servers, as Fetch handlers, whose tools write down all that happens to them.
import { randomUUID } from 'node:crypto';
import { InMemoryTaskStore as TaskStoreV1 } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { McpServer as ServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { McpServer as ServerV2, createMcpHandler } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { onAbort, pause } from '../../../src/core/util/async.ts';
import { form } from './asking.js';
import { tool } from './fake-adapter.js';

export const WORK_MS = 20_000;
export const POLL_MS = 5_000;

const INFO = { name: 'logged', version: '1.0.0' };
const QUESTION = form('Who pays?');
const DONE = { content: [{ type: 'text', text: 'paid' }] };

/**
 * `plain` works for a while. `question` asks first, and `task` does the same as a task. The log gets
 * `started`, `answered`, `told to stop` and `finished`.
 */
export class Tools {
  log = [];
  /** How many handlers are at work, or wait for an answer. */
  running = 0;
  onWork = () => {};

  async run(signal, ask) {
    this.running++;
    const stopListening = onAbort(signal, () => this.log.push('told to stop'));
    try {
      if (ask) {
        if ((await ask()).action !== 'accept') return { content: [], isError: true };
        this.log.push('answered');
      }
      this.onWork();
      await pause(WORK_MS, signal);
      signal.throwIfAborted();
      this.log.push('finished');
      return DONE;
    } finally {
      stopListening();
      this.running--;
    }
  }

  start(signal, ask) {
    this.log.push('started');
    return this.run(signal, ask);
  }
}

/** Protocol 2025-11-25, with one session. */
export async function olderServer(tools) {
  const taskStore = new TaskStoreV1();
  const stops = new Map();
  const update = taskStore.updateTaskStatus.bind(taskStore);
  taskStore.updateTaskStatus = async (id, status, ...rest) => {
    await update(id, status, ...rest);
    if (status === 'cancelled') stops.get(id).abort();
  };
  const queue = [];
  const taskMessageQueue = {
    enqueue: async (_, message) => void queue.push(message),
    dequeue: async () => queue.shift(),
    dequeueAll: async () => queue.splice(0),
  };
  const capabilities = { tasks: { cancel: {}, requests: { tools: { call: {} } } } };
  const server = new ServerV1(INFO, { capabilities, taskStore, taskMessageQueue });
  server.registerTool('plain', {}, ({ signal }) => tools.start(signal));
  server.registerTool('question', {}, ({ signal, sendRequest }) =>
    tools.start(signal, () => sendRequest(QUESTION, z.any())),
  );
  server.experimental.tasks.registerToolTask(
    'task',
    { execution: { taskSupport: 'required' } },
    {
      async createTask({ taskStore: store, sendRequest }) {
        const task = await store.createTask({ pollInterval: POLL_MS });
        const { taskId } = task;
        stops.set(taskId, new AbortController());
        const ask = async () => {
          await store.updateTaskStatus(taskId, 'input_required');
          const answer = await sendRequest(QUESTION, z.any(), { relatedTask: { taskId } });
          await store.updateTaskStatus(taskId, 'working');
          return answer;
        };
        tools
          .start(stops.get(taskId).signal, ask)
          .then(
            (result) => store.storeTaskResult(taskId, 'completed', result),
            () => store.storeTaskResult(taskId, 'failed', { content: [], isError: true }),
          )
          .catch(() => {});
        return { task };
      },
      getTask: ({ taskStore: store, taskId }) => store.getTask(taskId),
      getTaskResult: ({ taskStore: store, taskId }) => store.getTaskResult(taskId),
    },
  );
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
  });
  await server.connect(transport);
  return (request) => transport.handleRequest(request);
}

/** Protocol 2026-07-28. */
export async function newerServer(tools) {
  const store = new InMemoryTaskStore();
  const { fetch } = createMcpHandler(
    () => {
      const tasks = new TasksExtension(store, { defaultPollIntervalMs: POLL_MS });
      const { server } = new ServerV2(INFO, { capabilities: { tools: {} }, extensions: [tasks] });
      server.setRequestHandler('tools/list', () => ({
        tools: ['plain', 'question', 'task'].map((name) => tool(name)),
      }));
      server.setRequestHandler('tools/call', async ({ params: { name } }, context) => {
        const { signal, inputResponses } = context.mcpReq;
        if (name === 'plain') return tools.start(signal);
        if (name === 'question') {
          if (inputResponses) return tools.run(signal, () => inputResponses.who);
          tools.log.push('started');
          const inputRequests = { who: QUESTION };
          return { resultType: 'input_required', inputRequests, requestState: 'asked' };
        }
        const task = await tasks.create(context);
        const handle = store.handle(task.taskId);
        tools
          .start(handle.signal, async () => (await handle.requireInput({ who: QUESTION })).who)
          .then((result) => handle.complete(result))
          .catch(() => {});
        return task;
      });
      return server;
    },
    { legacy: 'reject' },
  );
  return fetch;
}
