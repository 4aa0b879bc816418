// Real SDK servers whose tools ask questions and run as tasks, in both protocol revisions.
import { once } from 'node:events';
import { InMemoryTaskStore as TaskStoreV1 } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { McpServer as ServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { UrlElicitationRequiredError } from '@modelcontextprotocol/sdk/types.js';
import { McpServer as ServerV2 } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { appResource, tool } from './fake-adapter.js';
import { deferred } from './until.js';

const INFO = { name: 'asking', version: '1.0.0' };
const json = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

export const form = (message, properties = { name: { type: 'string', title: 'Your name' } }) => ({
  method: 'elicitation/create',
  params: {
    mode: 'form',
    message,
    requestedSchema: { type: 'object', properties, required: Object.keys(properties).slice(0, 1) },
  },
});

export const visit = (url) => ({
  method: 'elicitation/create',
  params: { mode: 'url', message: 'Pay there.', url, elicitationId: 'e1' },
});

export const SAMPLE = {
  method: 'sampling/createMessage',
  params: { maxTokens: 9, messages: [{ role: 'user', content: { type: 'text', text: 'Hi' } }] },
};

/**
 * `ask` and `task` take `rounds`, a list of lists of requests, and return the answers by round.
 * Both wait for `gate` first. `visit` (2025 only) fails with URLs to visit until `hasVisited`.
 */
export class Asking {
  starts = [];
  cancelled = 0;
  /** How many runs of an older server's `ask` have returned or thrown. */
  ended = 0;
  gate = Promise.resolve();
  hasVisited = false;
  /** The HTML of the app that the `view` tool has. */
  html = '';
  #tasks = new InMemoryTaskStore();
  #olderTasks = new TaskStoreV1();

  hold() {
    const gate = deferred();
    this.gate = gate.promise;
    return gate.resolve;
  }

  close() {
    this.#tasks.close();
    this.#olderTasks.cleanup();
  }

  v1() {
    const capabilities = { tasks: { cancel: {}, requests: { tools: { call: {} } } } };
    const queues = new Map();
    const queue = (id) => queues.get(id) ?? queues.set(id, []).get(id);
    const taskMessageQueue = {
      enqueue: async (id, message) => void queue(id).push(message),
      dequeue: async (id) => queue(id).shift(),
      dequeueAll: async (id) => queue(id).splice(0),
    };
    const server = new ServerV1(INFO, {
      capabilities,
      taskStore: this.#olderTasks,
      taskMessageQueue,
    });
    const inputSchema = { rounds: z.array(z.any()).default([]), unrelated: z.boolean().optional() };
    const askAll = async (rounds, send) => {
      const answers = [];
      for (const round of rounds) answers.push(await Promise.all(round.map(send)));
      return json(answers);
    };

    server.registerTool('ask', { inputSchema }, async ({ rounds, unrelated }, extra) => {
      this.starts.push('ask');
      void once(extra.signal, 'abort').then(() => this.cancelled++);
      await this.gate;
      // The second way sends the question on the session's stream, with no tie to the call.
      return askAll(rounds, (request) =>
        unrelated ? server.server.request(request, z.any()) : extra.sendRequest(request, z.any()),
      ).finally(() => this.ended++);
    });
    server.registerTool('visit', { inputSchema: { url: z.string() } }, ({ url }) => {
      if (!this.hasVisited) throw new UrlElicitationRequiredError([visit(url).params]);
      this.starts.push('visit');
      return json('visited');
    });
    server.experimental.tasks.registerToolTask(
      'task',
      { inputSchema, execution: { taskSupport: 'required' } },
      {
        createTask: async ({ rounds }, { taskStore, sendRequest }) => {
          this.starts.push('task');
          const task = await taskStore.createTask({ pollInterval: 20 });
          const { taskId } = task;
          const work = async () => {
            await taskStore.updateTaskStatus(taskId, 'working', 'Counting');
            await this.gate;
            if (rounds.length) await taskStore.updateTaskStatus(taskId, 'input_required');
            const result = await askAll(rounds, (request) =>
              sendRequest(request, z.any(), { relatedTask: { taskId } }),
            );
            await taskStore.storeTaskResult(taskId, 'completed', result);
          };
          work().catch(() => {});
          return { task };
        },
        getTask: (_, { taskStore, taskId }) => taskStore.getTask(taskId),
        getTaskResult: (_, { taskStore, taskId }) => taskStore.getTaskResult(taskId),
      },
    );
    server.registerTool('view', { _meta: { ui: { resourceUri: 'ui://view' } } }, () =>
      json('shown'),
    );
    server.registerResource('view', 'ui://view', {}, () => appResource({ text: this.html }));
    return server.server;
  }

  v2() {
    const tasks = new TasksExtension(this.#tasks, { defaultPollIntervalMs: 20 });
    const { server } = new ServerV2(INFO, {
      capabilities: { tools: {}, resources: {} },
      extensions: [tasks],
    });
    const _meta = { ui: { resourceUri: 'ui://view' } };
    server.setRequestHandler('tools/list', () => ({
      tools: [tool('ask'), tool('task'), tool('view', '', { _meta })],
    }));
    server.setRequestHandler('resources/list', () => ({ resources: [] }));
    server.setRequestHandler('resources/read', () => appResource({ text: this.html }));
    server.setRequestHandler(
      'tools/call',
      async (
        {
          params: {
            name,
            arguments: { rounds = [] },
          },
        },
        context,
      ) => {
        if (name === 'view') return json('shown');
        const keyed = (index) =>
          Object.fromEntries(rounds[index].map((request, i) => [`${index}.${i}`, request]));
        if (name === 'task') return this.#startTask(await tasks.create(context), rounds, keyed);
        const state = context.mcpReq.requestState();
        if (!state) this.starts.push(name);
        const answers = state
          ? [...JSON.parse(state), Object.values(context.mcpReq.inputResponses ?? {})]
          : [];
        await this.gate;
        if (answers.length === rounds.length) return json(answers);
        return {
          resultType: 'input_required',
          inputRequests: keyed(answers.length),
          requestState: JSON.stringify(answers),
        };
      },
    );
    return server;
  }

  #startTask(task, rounds, keyed) {
    this.starts.push('task');
    const handle = this.#tasks.handle(task.taskId);
    void once(handle.signal, 'abort').then(() => this.cancelled++);
    const work = async () => {
      await handle.status('Counting');
      await this.gate;
      const answers = [];
      for (const index of rounds.keys())
        answers.push(Object.values(await handle.requireInput(keyed(index))));
      await handle.complete(json(answers));
    };
    work().catch(({ message }) => handle.fail({ code: -32000, message }));
    return task;
  }

  async hasCancelledTask() {
    const { tasks } = await this.#olderTasks.listTasks();
    return tasks.length ? tasks[0].status === 'cancelled' : this.cancelled > 0;
  }
}
