// A script that stands in for a model, so that the example needs no API key. Delete this file
// once `product.ts` names a real model.
import { simulateReadableStream } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { answerTo } from './script.ts';

type Prompt = Parameters<MockLanguageModelV4['doStream']>[0]['prompt'];
type Stream = Awaited<ReturnType<MockLanguageModelV4['doStream']>>['stream'];
type Chunk = Stream extends ReadableStream<infer Part> ? Part : never;

const finish = (unified: 'stop' | 'tool-calls'): Chunk => ({
  type: 'finish',
  finishReason: { unified, raw: undefined },
  usage: {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  },
});

const say = (text: string): Chunk[] => [
  { type: 'text-start', id: 'text' },
  ...text.split(/(?<= )/).map((delta): Chunk => ({ type: 'text-delta', id: 'text', delta })),
  { type: 'text-end', id: 'text' },
  finish('stop'),
];

function call(toolName: string, args: object): Chunk[] {
  const id = crypto.randomUUID();
  const input = JSON.stringify(args);
  return [
    { type: 'tool-input-start', id, toolName },
    ...[...input].map((delta): Chunk => ({ type: 'tool-input-delta', id, delta })),
    { type: 'tool-input-end', id },
    { type: 'tool-call', toolCallId: id, toolName, input },
  ];
}

function reply(prompt: Prompt, names: string[]): Chunk[] {
  const last = prompt.at(-1);
  if (last?.role === 'tool') {
    const result = last.content.findLast((part) => part.type === 'tool-result');
    const outcome = result?.output.type;
    if (result?.toolName.startsWith('sign_in_')) return say('Sign in, and then ask me again.');
    if (outcome === 'execution-denied') return say('You denied that, so nothing ran.');
    if (JSON.stringify(result?.output).includes('did not run')) return say('That did not run.');
    return say(outcome?.startsWith('error') ? 'That did not work.' : 'That is done.');
  }
  const texts = prompt
    .flatMap((message) => (message.role === 'user' ? message.content : []))
    .flatMap((part) => (part.type === 'text' ? [part.text] : []));
  const text = texts.at(-1) ?? '';
  if (text.startsWith('Message from an MCP App')) {
    const context = texts.findLast((each) => each.startsWith('Context from an MCP App'));
    const shown = context?.slice(context.indexOf('"'));
    return say(shown ? `The app's context says ${shown}` : 'The app has given me no context yet.');
  }
  const answer = answerTo(text, names);
  if (typeof answer === 'string') return say(answer);
  return [...answer.flatMap(([name, input]) => call(name, input)), finish('tool-calls')];
}

export const scriptedModel = new MockLanguageModelV4({
  doStream: async ({ prompt, tools = [] }) => {
    const chunks = reply(
      prompt,
      tools.map(({ name }) => name),
    );
    return { stream: simulateReadableStream({ chunks, chunkDelayInMs: 20 }) };
  },
});
