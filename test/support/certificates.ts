import { generateKeyPairSync, randomBytes, sign, X509Certificate, type KeyObject } from 'node:crypto';

// Node can sign but cannot write a certificate, so these lines spell out X.509's DER.
function der(tag: number, ...parts: (Buffer | number[])[]) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}
const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const oid = (hex: string) => der(0x06, Buffer.from(hex, 'hex'));
const name = (common: string) => sequence(der(0x31, sequence(oid('550403'), der(0x0c, Buffer.from(common)))));
const inDays = (days: number) =>
  der(0x18, Buffer.from(new Date(Date.now() + days * 86_400_000).toISOString().replace(/[-:T]|\.\d+/g, '')));
const ECDSA_SHA256 = sequence(oid('2a8648ce3d040302'));
const IS_AUTHORITY = sequence(oid('551d13'), der(0x01, [255]), der(0x04, sequence(der(0x01, [255]))));
const validFor = (host: string) =>
  sequence(
    oid('551d11'),
    der(0x04, sequence(/^[\d.]+$/.test(host) ? der(0x87, host.split('.').map(Number)) : der(0x82, Buffer.from(host)))),
  );

export interface Certificate {
  subject: string;
  privateKey: KeyObject;
  key: string;
  cert: string;
}

/** A certificate for a host, or for an authority. Without an issuer it signs itself. */
export function certificate(
  subject: string,
  options: { issuer?: Certificate; authority?: boolean; days?: number } = {},
) {
  const { issuer, authority, days = 2 } = options;
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const body = sequence(
    der(0xa0, der(0x02, [2])),
    der(0x02, [1], randomBytes(8)),
    ECDSA_SHA256,
    name(issuer?.subject ?? subject),
    sequence(inDays(-30), inDays(days)),
    name(subject),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(authority ? IS_AUTHORITY : validFor(subject))),
  );
  const signature = der(0x03, [0], sign('sha256', body, issuer?.privateKey ?? privateKey));
  const cert = new X509Certificate(sequence(body, ECDSA_SHA256, signature)).toString();
  return { subject, privateKey, cert, key: privateKey.export({ type: 'pkcs8', format: 'pem' }) as string };
}
