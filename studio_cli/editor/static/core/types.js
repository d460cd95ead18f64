/** The shapes of what the server sends. This module has no code. */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string} hint
 * @property {string | null} found
 * @property {string | null} [allowed]
 * @property {string | null} [path] A JSON Pointer into the document.
 * @property {string | null} [file]
 * @property {number | null} [line]
 */

/**
 * @typedef {Finding & {check: string, level: "error" | "warning", block: string | null}} GateFinding
 *
 * @typedef {object} Gate The gate's verdict on the open document. While it runs, the rest is of the last run.
 * @property {"none" | "running" | "passed" | "failed"} status
 * @property {string | null} pack The hash of the pack that was checked.
 * @property {{name: string, status: string, summary: string, rows: Record<string, any>[]}[]} checks
 * @property {GateFinding[]} findings
 */

/**
 * @typedef {"map" | "film" | "skin" | "taunt" | "data"} Kind
 *
 * @typedef {object} Row A document in the library. Its item, kind and title are null until it has been valid.
 * @property {string} file Its path within the folder.
 * @property {number} version
 * @property {string | null} item
 * @property {Kind | null} kind
 * @property {string | null} title
 * @property {Finding[]} errors The mistakes of the latest save.
 * @property {Finding} [duplicate] Set if another file has the same id.
 *
 * @typedef {{name: string, version: number, errors: Finding[], documents: Row[]}} Library
 */

/**
 * @typedef {{id: string, type: string, p?: Record<string, any>, gore?: string[]}} Block A block or a logic node.
 *
 * @typedef {object} Source A document as it is written.
 * @property {Kind} kind
 * @property {string} id
 * @property {string} title
 * @property {string[]} [tags]
 * @property {Block[]} blocks
 * @property {{nodes?: Block[], wires?: [string, string][]}} [logic]
 * @property {Record<string, any>} [assets]
 * @property {Record<string, string>} [deps]
 * @property {{name: string, commands?: any, expect?: any[]}[]} [tests]
 * @property {Record<string, any>} [studio]
 */

/**
 * @typedef {object} DocDetails
 * @property {string} hash Of the file's bytes. An edit is based on it.
 * @property {string | null} pack The hash of the last good save's pack.
 * @property {Source | null} source The last good save.
 * @property {Record<string, Record<string, any>>} values Each block's parameters in stored units, with defaults.
 * @property {Record<string, string>} assetTypes Each asset's media type.
 * @property {Record<string, string[]>} shared What `{use: NAME}` may name, by the type of the parameter.
 * @property {string} [profile] The hash of its profile.
 * @property {boolean} readOnly
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 *
 * @typedef {Row & DocDetails} Doc The open document.
 */

/**
 * @typedef {object} Param A parameter's declaration. `min`, `max` and `default` are in stored units.
 * @property {string} name
 * @property {string} type
 * @property {string} help
 * @property {string} takes What it takes, in words.
 * @property {any} sample A valid value, as an author writes it.
 * @property {{default?: any, min?: any, max?: any, grid?: any}} written As an author writes them.
 * @property {string} [unit]
 * @property {number} [min]
 * @property {number} [max]
 * @property {any} [default]
 * @property {boolean} [optional]
 * @property {"sim" | "look"} [effect]
 * @property {boolean} [expr]
 * @property {string[]} [inputs]
 * @property {string[]} [values]
 * @property {string[]} [to]
 * @property {Param} [of]
 * @property {Param[]} [fields]
 * @property {string} [tag]
 * @property {Record<string, Param[]>} [variants]
 */

/**
 * @typedef {{name: string, direction: "in" | "out", signal: "level" | "pulse" | "number", help: string}} Port
 * @typedef {{use: string, params: Record<string, string>, constants: Record<string, any>,
 *   ports: Record<string, string>}} Binding
 *
 * @typedef {object} Spec A type of block or node.
 * @property {string} type
 * @property {string} help
 * @property {Kind[]} kinds
 * @property {"sim" | "look"} effect
 * @property {Param[]} params
 * @property {[string, string, string][]} relations
 * @property {Port[]} ports
 * @property {Binding[]} behaviours
 * @property {Record<string, any>} example Its parameters, as an author writes them.
 * @property {{blocks?: Block[], assets?: Record<string, string>, deps?: string[]}} exampleWith
 * @property {boolean} isTable
 * @property {number} minCount
 * @property {number} [maxCount]
 * @property {string} [tag] The parameter that chooses one of its modes.
 * @property {Record<string, Spec>} [modes]
 */

/**
 * @typedef {object} Profile
 * @property {string} name
 * @property {string} hash
 * @property {string[]} platforms
 * @property {Record<string, Spec>} blocks
 * @property {Record<string, Spec>} nodes
 * @property {Record<string, string[]>} builtins
 * @property {Record<Kind, {noun: string, folder: string, templates: string[]}>} kinds
 * @property {Record<string, Record<string, [number, number]>>} units Each suffix's size: [stored, written].
 * @property {any} behaviours
 * @property {any} limits
 * @property {any} fighter
 * @property {any} rig
 * @property {any} inputs
 */

/**
 * @typedef {{op: "set", block?: string, param?: string, key?: string, value: any}
 *   | {op: "add", block: Block, after?: string}
 *   | {op: "move", block: string, after?: string}
 *   | {op: "remove", block: string}
 *   | {op: "rename", block: string, to: string}
 *   | {op: "wire" | "unwire", from: string, to: string}} Op A command of a transaction.
 */

export {};
