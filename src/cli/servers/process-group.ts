// Starts each stdio server in its own process group, so that stopping it also stops its children.
// The SDK's transport signals only the process that it started. With `npx` or `sh`, that process
// is just a launcher, and the real server would keep running.
import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import {
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport, getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { errorFor } from '../../core/errors.js';
import { environmentOf } from '../config/environment.js';
import type { StdioTarget } from '../config/types.js';
import { MAX_MESSAGE_BYTES, readStdout } from './stdout-reader.js';

/** How long a server gets to end once its stdin is closed, and then again after SIGTERM. */
const SHUTDOWN_TIMEOUT_MS = 1500;

type OnOutput = (line: string, stream: 'stdout' | 'stderr') => void;

const running = new Set<ProcessGroupTransport | WindowsTransport>();

// This also runs after a crash. An exit listener cannot wait, so it kills the servers at once.
process.on('exit', () => running.forEach((transport) => transport.kill()));

export function stdioTransport(target: StdioTarget, onOutput: OnOutput): Transport {
  if (!existsSync(target.cwd))
    throw errorFor('unreachable', `The folder ${target.cwd} does not exist.`);
  const inherited = target.inheritsEnv ? process.env : getDefaultEnvironment();
  const env = { ...(inherited as Record<string, string>), ...environmentOf(target) };
  const Stdio = process.platform === 'win32' ? WindowsTransport : ProcessGroupTransport;
  const transport = new Stdio({ ...target, env }, onOutput);
  running.add(transport);
  return transport;
}

class ProcessGroupTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];

  readonly #onOutput: OnOutput;
  readonly #target: StdioTarget;
  #child: ChildProcessWithoutNullStreams | undefined;
  #closing: Promise<void> | undefined;

  constructor(target: StdioTarget, onOutput: OnOutput) {
    this.#onOutput = onOutput;
    this.#target = target;
  }

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.#target;
    const child = (this.#child = spawn(command, args, { cwd, env, detached: true }));
    child.stdin.on('error', (error) => this.onerror?.(error));
    readStdout(child.stdout, (text, message) => {
      if (text.trim()) this.#onOutput(text.trimEnd(), 'stdout');
      if (message) this.onmessage?.(message);
    });
    child.stdout.on('error', ({ message }) => {
      this.#onOutput(message, 'stderr');
      void this.close();
    });
    createInterface(child.stderr).on('line', (line) => this.#onOutput(line, 'stderr'));
    child.on('exit', () => void this.close());
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child || this.#closing) throw new Error('The server has ended.');
    this.#child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#end());
  }

  kill(): void {
    this.#signal('SIGKILL');
  }

  async #end(): Promise<void> {
    // The end of stdin is MCP's way to ask for a shutdown, and a server may save its state then.
    this.#child?.stdin.end();
    await this.#whileRunning();
    if (this.#signal('SIGTERM')) await this.#whileRunning();
    this.kill();
    running.delete(this);
    this.onclose?.();
  }

  async #whileRunning(): Promise<void> {
    const deadline = Date.now() + SHUTDOWN_TIMEOUT_MS;
    do await delay(25);
    while (this.#signal(0) && Date.now() < deadline);
  }

  /** Signals the whole process group. Returns false if none of its processes is still running. */
  #signal(signal: NodeJS.Signals | 0): boolean {
    try {
      return !!this.#child?.pid && process.kill(-this.#child.pid, signal);
    } catch {
      return false;
    }
  }
}

/** Windows has no process groups, and needs the SDK's handling of `.cmd` launchers. */
class WindowsTransport extends StdioClientTransport {
  constructor(target: StdioTarget, onOutput: OnOutput) {
    super({ ...target, maxBufferSize: MAX_MESSAGE_BYTES, stderr: 'pipe' });
    createInterface(this.stderr as Readable).on('line', (line) => onOutput(line, 'stderr'));
  }

  override async close(): Promise<void> {
    this.kill();
    running.delete(this);
    await super.close();
  }

  kill(): void {
    if (this.pid) spawnSync('taskkill', ['/pid', String(this.pid), '/t', '/f']);
  }
}
