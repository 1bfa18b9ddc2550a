// The package whose addon reaches Windows' Credential Manager.
import { type PackageRequest, packageRequestOf } from './package-request.ts';

export const KEYRING_PACKAGE = packageRequestOf({
  command: 'npx',
  args: ['--ignore-scripts', '@napi-rs/keyring@2.1.3'],
}) as PackageRequest;

/** The SHA-256 of its addon for each processor. The addon sees every key, so no other file is taken. */
export const KEYRING_HASHES = {
  x64: '1e2c09fdcd86adadee3693b4feb7346991be3e9ad9d304cfe0a2b80221487617',
  arm64: '8a1b19030dae8054f7527b19c6e79e2afbb302caccf15690210bbb7a23647dcd',
  ia32: 'd56e4a2c3019c7711c274aecdc43076249de7183ec2548d05ad2df6f826ea9bb',
};
