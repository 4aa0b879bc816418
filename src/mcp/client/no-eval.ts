// Imported ahead of the SDKs. zod 4 tests whether it may compile parsers with `new Function`, and a
// page with a strict Content Security Policy reports that test as a violation.
import { config } from 'zod/v4/core';

// The setting is global, so a backend, which has no such policy, keeps its compiled parsers.
if ('document' in globalThis) config({ jitless: true });
