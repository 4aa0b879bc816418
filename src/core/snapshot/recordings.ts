// Replays the tool results and apps that are stored with a snapshot, one file each. It is loaded on
// demand. docs/formats.md describes the format, and later releases must read it.
import { errorFor } from '../errors.js';
import { itemOf, propertiesOf, shapeOf, type Shape } from '../schema/shape.js';
import { asArray, asRecord, isRecord, sameJson, type JsonObject } from '../util/json.js';
import { byCodeUnit, quote } from '../util/text.js';
import { badSnapshot, callsOf, parseJson, type SnapshotServer } from './format.js';

export const RECORDING_VERSION = 1;

/** Only a path inside the snapshot's folder, so a snapshot cannot make the page fetch others. */
const FILE = /^([\w-]+\/)*[\w-]+\.json$/;

type Download = (file: string) => Promise<string>;

/** The recorded answer to a call or a read. It throws for any other request. */
export async function replay(
  server: SnapshotServer,
  operation: string,
  params: object,
  download: Download,
): Promise<unknown> {
  const { name, arguments: args, uri } = asRecord(params);
  const entry =
    operation === 'callTool'
      ? matchingCall(server, String(name), args ?? {})
      : asArray(server.recordings?.resources)
          .map(asRecord)
          .find((each) => uri && each.uri === uri);
  if (!entry) {
    const what = operation === 'callTool' ? `This call of ${quote(String(name))}` : 'This request';
    throw errorFor('not-live', `${what} was not recorded, and no server is behind this page.`, {
      effect: 'not-sent',
    });
  }
  const file = String(entry.file);
  if (!FILE.test(file))
    throw badSnapshot(`names the recording ${quote(file)}, which is not a file in its folder.`);
  const { version, result } = asRecord(
    parseJson(await download(file), `has a recording, ${file}, that `),
  );
  if (version === RECORDING_VERSION && isRecord(result)) return result;
  throw badSnapshot(
    `has a recording, ${file}, that is not of version ${RECORDING_VERSION}. Update mcp-web-components, or build again.`,
  );
}

function matchingCall(server: SnapshotServer, name: string, args: unknown): JsonObject | undefined {
  const tool = server.tools.find((each) => each.name === name);
  if (!tool) return undefined;
  const shape = shapeOf(tool.inputSchema);
  const key = callKeyOf(args, shape);
  return callsOf(server, name).find((call) => callKeyOf(call.arguments ?? {}, shape) === key);
}

/** A key that is equal for arguments that differ only in key order or in default values. */
export const callKeyOf = (args: unknown, shape: Shape): string =>
  JSON.stringify(withoutDefaults(args, shape));

/** A form sends the schema's defaults, which a recorded call may omit, so they are ignored. */
function withoutDefaults(value: unknown, shape: Shape): unknown {
  if (Array.isArray(value)) return value.map((item, i) => withoutDefaults(item, itemOf(shape, i)));
  if (!isRecord(value)) return value;
  const shapes = new Map(
    [shape, ...shape.branches].flatMap(propertiesOf).map((each) => [each.name, each.shape]),
  );
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => byCodeUnit(a, b))
      .flatMap(([name, member]) => {
        const own = shapes.get(name) ?? shapeOf(true);
        return sameJson(member, own.schema.default) ? [] : [[name, withoutDefaults(member, own)]];
      }),
  );
}
