import type { FileKind } from '../domain/change.js';
import { globMatcher } from '../domain/globs.js';

const isConfiguration = (path: string): boolean =>
  /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|xml|plist|tf|tfvars|hcl|env|pem|key|\w\wproj)$/i.test(
    path,
  ) ||
  /(?:^|\/)(?:\.[\w-]+|\.env\.[\w.-]+|(?:docker|container)file[\w.-]*|codeowners|go\.mod|requirements[\w.-]*\.txt)$/i.test(
    path,
  );

const isDocumentation = (path: string): boolean =>
  /(?:\.(?:md|mdx|markdown|rst|adoc|asciidoc)|(?<!cmakelists)\.txt)$/i.test(path) ||
  /(?:^|\/)(?:readme|licen[cs]e|copying|notice|authors|changelog|contributing)$/i.test(path);

export function detectFileKind(path: string): FileKind {
  if (isConfiguration(path)) return 'configuration';
  return isDocumentation(path) ? 'documentation' : 'code';
}

export function isTestPath(path: string): boolean {
  return (
    /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|(?:__)?fixtures(?:__)?|testdata|e2e|cypress|[^/]+\.(?:\w+)?tests?)\/|\.feature$/i.test(
      path,
    ) ||
    /(?:[._-](?:test|spec)s?|\.cy|[a-z](?:Tests?|Spec(?=\.(?:scala|groovy|swift)))|(?:^|\/)(?:test_[^/]*|conftest|tests?))\.\w+$/.test(
      path,
    )
  );
}

export const isLockFile = globMatcher([
  '*.{lock,lockb,lockfile}',
  '{package-lock,npm-shrinkwrap,packages.lock}.json',
  '{pnpm-lock.yaml,go.sum,go.work.sum,Package.resolved,.terraform.lock.hcl}',
]);

export const isVendoredPath = globMatcher([
  '**/{vendor,vendored,node_modules,bower_components,third_party,third-party,.yarn}/*',
]);

export const isGeneratedPath = globMatcher([
  '**/{dist,__generated__}/*',
  '*.{js,css}.map',
  '*.{pb.go,pb.cc,pb.h,g.dart,freezed.dart,designer.cs,snap}',
  '*{_pb2.py,_pb2_grpc.py,_pb.js,_pb.d.ts,.generated.*}',
]);

const SENSITIVE_AREAS: Record<string, RegExp> = {
  authentication:
    /(?<![a-z])(?:o?auth[nz]?|authenticat\w*|authori[sz]\w*|login|sessions?|permissions?|acl|rbac|passwords?|jwt|sso|saml)(?![a-z])/i,
  cryptography: /(?<![a-z])(?:crypto\w*|encrypt\w*|secrets?|security|signing|tls)(?![a-z])/i,
  payments: /(?<![a-z])(?:payments?|billing|checkout|invoices?)(?![a-z])/i,
  migrations: /(?<![a-z])(?:migrations?|migrate)(?![a-z])/i,
  workflows: /^\.github\/(?:workflows|actions)\/|(?:^|\/)(?:\.gitlab-ci\.yml|jenkinsfile)$/i,
  infrastructure: /(?:^|\/)dockerfile[^/]*$|\.tf$/i,
};

/** The area in which a mistake in this file costs most, judged by its path; tests and prose have none. */
export function findSensitiveArea(path: string): string | undefined {
  if (isTestPath(path) || detectFileKind(path) === 'documentation') return undefined;
  const words = path.replace(/([a-z])([A-Z])/g, '$1-$2');
  return Object.entries(SENSITIVE_AREAS).find(([, pattern]) => pattern.test(words))?.[0];
}

/** Lower is riskier. Where a limit cuts a change short, it cuts from the far end of this order. */
export function riskRank(path: string): number {
  if (findSensitiveArea(path)) return 0;
  if (isTestPath(path)) return 3;
  return { code: 1, configuration: 2, documentation: 4 }[detectFileKind(path)];
}
