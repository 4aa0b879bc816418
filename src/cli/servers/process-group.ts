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
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport, getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import type { StdioTarget } from '../config/types.js';

/** An app's HTML is one message, and may be larger than the SDK's default of 10 MB. */
const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const SHUTDOWN_TIMEOUT_MS = 1500;

const running = new Set<ProcessGroupTransport | WindowsTransport>();

// This also runs after a crash. An exit listener cannot wait, so it kills the servers at once.
process.on('exit', () => running.forEach((transport) => transport.kill()));

export function stdioTransport(target: StdioTarget, onStderr: (line: string) => void): Transport {
  if (!existsSync(target.cwd)) throw new Error(`The folder ${target.cwd} does not exist.`);
  const inherited = target.inheritsEnv ? process.env : getDefaultEnvironment();
  const env = { ...(inherited as Record<string, string>), ...target.env };
  const Stdio = process.platform === 'win32' ? WindowsTransport : ProcessGroupTransport;
  const transport = new Stdio({ ...target, env }, onStderr);
  running.add(transport);
  return transport;
}

/** Ends every server's processes, including any that are still starting. */
export async function endProcesses(): Promise<void> {
  await Promise.all([...running].map((transport) => transport.close()));
}

class ProcessGroupTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];

  readonly #onStderr: (line: string) => void;
  readonly #target: StdioTarget;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  #child: ChildProcessWithoutNullStreams | undefined;
  #closing: Promise<void> | undefined;

  constructor(target: StdioTarget, onStderr: (line: string) => void) {
    this.#onStderr = onStderr;
    this.#target = target;
  }

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.#target;
    const child = (this.#child = spawn(command, args, { cwd, env, detached: true }));
    child.stdin.on('error', (error) => this.onerror?.(error));
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    createInterface(child.stderr).on('line', this.#onStderr);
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
    this.#child?.stdin.end();
    this.#signal('SIGTERM');
    const deadline = Date.now() + SHUTDOWN_TIMEOUT_MS;
    do await delay(25);
    while (this.#signal(0) && Date.now() < deadline);
    this.kill();
    running.delete(this);
    this.onclose?.();
  }

  /** Signals the whole process group. Returns false if none of its processes is still running. */
  #signal(signal: NodeJS.Signals | 0): boolean {
    try {
      return !!this.#child?.pid && process.kill(-this.#child.pid, signal);
    } catch {
      return false;
    }
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch (error) {
      this.onerror?.(error as Error);
      void this.close();
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }
}

/** Windows has no process groups, and needs the SDK's handling of `.cmd` launchers. */
class WindowsTransport extends StdioClientTransport {
  constructor(target: StdioTarget, onStderr: (line: string) => void) {
    super({ ...target, maxBufferSize: MAX_MESSAGE_BYTES, stderr: 'pipe' });
    createInterface(this.stderr as Readable).on('line', onStderr);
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
