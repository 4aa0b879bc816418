// Every limit here is listed in docs/limits.md.
export const KB = 1024;
export const MB = 1024 * KB;

export const MAX_APP_HTML_BYTES = 32 * MB;
export const MAX_HTML_CACHE_BYTES = 64 * MB;
export const CACHE_TTL_MS = 60_000;

export const MAX_LIST_ITEMS = 20_000;
export const MAX_LIST_PAGES = 1_000;
export const MAX_LIST_BYTES = 64 * MB;
export const LIST_TIMEOUT_MS = 30_000;
export const READ_TIMEOUT_MS = 60_000;
export const CALL_SILENCE_TIMEOUT_MS = 600_000;
export const DELIVERY_TIMEOUT_MS = 10_000;

export const SIGN_IN_TIMEOUT_MS = 15 * 60_000;

export const MAX_BODY_BYTES = 16 * MB;

export const MAX_APP_MESSAGES_PER_SECOND = 500;
export const MAX_APP_BACKLOG = 30_000;
export const MAX_APP_CALLS_IN_FLIGHT = 32;
export const MAX_APP_MESSAGE_CHARS = 32 * MB;
export const MAX_VIEW_STATE_BYTES = 256 * KB;
export const MAX_CONSENT_ROWS = 1_000;
export const MAX_IMAGE_BYTES = 2 * MB;

export const MAX_INSTRUCTION_CHARS = 2_000;

export const MAX_SCHEMA_DEPTH = 32;
export const MAX_SCHEMA_STEPS = 200_000;
export const MAX_JSON_DEPTH = 500;

export const MAX_QUESTION_ROUNDS = 20;
export const MAX_QUESTIONS_PER_ROUND = 10;
export const MAX_QUESTION_FIELDS = 100;
export const MAX_QUESTION_CHARS = 256 * KB;
export const HELD_CALL_TTL_MS = 30 * 60_000;
