// The two comparisons that type-breaks.ts has the compiler make.
import type { Readable, Writable } from 'node:stream';
import type { WebContents } from 'electron';
import type { ReactElement } from 'react';

/** Other people's types, which are compared whole. */
type Foreign = RegExp | Date | Uint8Array | AbortSignal | WebContents | ReactElement | Readable | Writable | Response | Request;

/**
 * The same type with its methods as function properties, since the compiler lets a method's parameters narrow.
 * A parameter of the type `Opaque` is one that programs only hand back, so it becomes `Replacement`.
 */
export type Strict<T, Opaque = never, Replacement = never> = T extends Foreign
  ? T
  : T extends Promise<infer Value>
    ? Promise<Strict<Value>>
    : T extends (...args: infer Args) => infer Result
      ? (...args: StrictArguments<Args, Opaque, Replacement>) => Strict<Result>
      : T extends new (
            ...args: infer Args
          ) => infer Instance
        ? (...args: StrictArguments<Args>) => { instance: Strict<Instance> }
        : T extends object
          ? StrictMembers<T>
          : T;

type StrictArguments<Args extends unknown[], Opaque = never, Replacement = never> = {
  [Index in keyof Args]: Strict<Args[Index] extends Opaque ? Replacement : Args[Index]>;
};

/** Lists are spelled out, because mapping one is not deferred, and would never end on a recursive type. */
type StrictMembers<T> = T extends readonly (infer Item)[]
  ? Item[] extends T
    ? T extends unknown[]
      ? Strict<Item>[]
      : readonly Strict<Item>[]
    : T
  : { [Key in keyof T]: Strict<T[Key]> };

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type IsAmong<T, Seen> = true extends (Seen extends unknown ? Same<T, Seen> : never) ? true : false;

/**
 * Every field and literal that a program can name, each as a path. Assignability alone misses the loss of an optional
 * field, and of a value that a program compares with. `Seen` ends the walk through a recursive type.
 */
type Paths<T, At extends string, Seen extends unknown[] = []> = T extends string | number | boolean
  ? `${At} = ${T}`
  : T extends Foreign
    ? never
    : IsAmong<T, Seen[number]> extends true
      ? never
      : T extends Promise<infer Value>
        ? Paths<Value, At, Seen>
        : T extends ((...args: infer Args) => infer Result) | (new (...args: infer Args) => infer Result)
          ? ArgumentPaths<Required<Args>, At, [...Seen, T]> | Paths<Result, `${At}()`, [...Seen, T]>
          : T extends readonly (infer Item)[]
            ? Paths<Item, `${At}[]`, [...Seen, T]>
            : T extends object
              ? FieldPaths<T, keyof T, At, [...Seen, T]>
              : never;

type ArgumentPaths<Args extends unknown[], At extends string, Seen extends unknown[]> = {
  [Index in keyof Args]: `${At}(${Index})` | Paths<Args[Index], `${At}(${Index})`, Seen>;
}[number];

type FieldPaths<T, Key extends keyof T, At extends string, Seen extends unknown[]> = Key extends string
  ? string extends Key
    ? Paths<T[Key], `${At}.*`, Seen>
    : `${At}.${Key}` | Paths<T[Key], `${At}.${Key}`, Seen>
  : never;

export type Lost<Was, Now> = Exclude<Paths<Was, ''>, Paths<Now, ''>>;
