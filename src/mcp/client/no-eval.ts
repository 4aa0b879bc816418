// Imported ahead of the SDKs. zod 4 tests whether it may compile parsers with `new Function`, and a
// page with a strict Content Security Policy reports that test as a violation.
import { config } from 'zod/v4/core';

// The setting is global, so it is applied only in a browser. A backend keeps the faster parsers.
if ('document' in globalThis) config({ jitless: true });
