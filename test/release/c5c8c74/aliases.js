// The aliases that c5c8c74 gives. Frozen: hosts keep them in transcripts and allow-lists.

/** Each case is one catalog, as rows of server, name and alias. A built-in has no server. */
export const ALIASES = {
  'names that are unique': [
    [null, 'now', 'now'],
    ['files', 'read_file', 'mcp_read_file'],
    ['clock', 'get-time', 'mcp_get-time'],
    ['shop', 'addItem', 'mcp_addItem'],
  ],
  'one name on two servers': [
    ['github', 'search', 'mcp_github_search'],
    ['my.docs/v2', 'search', 'mcp_my_docs_v2_search'],
    ['github', 'fork', 'mcp_fork'],
  ],
  'names that differ only in case': [
    ['a', 'Run', 'mcp_Run'],
    ['a', 'run', 'mcp_run'],
  ],
  'characters that a model may not use': [
    ['a', 'files.read', 'mcp_files_read'],
    ['a', 'say hello!', 'mcp_say_hello_'],
    ['a', 'x/y', 'mcp_x_y'],
    ['a', '__proto__', 'mcp___proto__'],
    ['a', '1st', 'mcp_1st'],
    [null, 'host.now', 'host_now'],
  ],
  'names that are alike once those characters are gone': [
    ['a', 'x.y', 'mcp_a_x_y_pcifad'],
    ['a', 'x_y', 'mcp_a_x_y_orp3qz'],
    ['a', 'x y', 'mcp_a_x_y_no2u0w'],
  ],
  'servers that are alike once those characters are gone': [
    ['a.b', 'run', 'mcp_a_b_run_z1hyn4'],
    ['a_b', 'run', 'mcp_a_b_run_vx2uq2'],
  ],
  'a server and a name that join to the same text': [
    ['a', 'b_c', 'mcp_a_b_c_366ogl'],
    ['a_b', 'c', 'mcp_a_b_c_9idosc'],
    ['d', 'b_c', 'mcp_d_b_c'],
    ['d', 'c', 'mcp_d_c'],
    ['e', 'a_b_c', 'mcp_e_a_b_c'],
  ],
  'a name that looks like an alias': [
    ['a', 'run', 'mcp_a_run'],
    ['b', 'mcp_run', 'mcp_mcp_run'],
  ],
  'built-ins beside tools of the same name or alias': [
    [null, 'search', 'search'],
    [null, 'mcp_fetch', 'mcp_fetch'],
    ['web', 'search', 'mcp_search'],
    ['web', 'fetch', 'mcp_web_fetch'],
  ],
  'other scripts': [
    ['a', '検索', 'mcp_a____2v6ffv'],
    ['a', 'café', 'mcp_a_caf__xqvs50'],
    ['a', '🙂', 'mcp_a____8ymwf1'],
    ['文書', 'find', 'mcp____find_gw764x'],
    ['b', 'find', 'mcp_b_find'],
    ['文書', 'open', 'mcp_open'],
    [null, 'größe', 'gr__e_j52kkz'],
  ],
  'names around the limit of 64 characters': [
    [
      'a',
      'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx',
      'mcp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx',
    ],
    [
      'a',
      'yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy',
      'mcp_a_yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy_2bg76i',
    ],
    [
      'a-server-with-a-rather-long-id',
      'list_every_invoice_of_one_customer',
      'mcp_a-server-with-a-_list_every_invoice_of_one_customer_9wrisw',
    ],
    ['b', 'list_every_invoice_of_one_customer', 'mcp_b_list_every_invoice_of_one_customer'],
    [
      null,
      'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz',
      'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz_aa5zeo',
    ],
  ],
  'a hashed alias that is taken': [
    [null, 'mcp_a____2v6ffv', 'mcp_a____2v6ffv'],
    ['a', '検索', 'mcp_a____07wxlm'],
  ],
};
