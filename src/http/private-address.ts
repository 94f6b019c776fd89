import { isIP } from 'node:net';
import type Ipaddr from 'ipaddr.js';
import { commonJs } from '../system/commonjs.js';

const ipaddr = commonJs('ipaddr.js') as typeof Ipaddr;

/** Where an IPv6 address of these ranges holds the IPv4 address that it leads to. */
const EMBEDDED_AT: Readonly<Record<string, number>> = { ipv4Mapped: 12, rfc6052: 12, rfc6145: 12, '6to4': 2 };

/** Whether an IP address is anything but an ordinary public one. */
export function isPrivateAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return true;
  const parsed = ipaddr.parse(address);
  const bytes = parsed.toByteArray();
  const at = EMBEDDED_AT[parsed.range()];
  if (at !== undefined) return isPrivateAddress(bytes.slice(at, at + 4).join('.'));
  // All public IPv6 addresses lie in 2000::/3.
  return parsed.range() !== 'unicast' || (parsed.kind() === 'ipv6' && (bytes[0] ?? 0) >> 5 !== 1);
}

/** A URL's host name as sockets take it: an IPv6 address has no brackets. */
export const bareHost = ({ hostname }: URL): string => (hostname.startsWith('[') ? hostname.slice(1, -1) : hostname);

/** Whether a host is known to be private without asking DNS. */
export const isPrivateHost = (host: string): boolean =>
  isIP(host) ? isPrivateAddress(host) : /(^|\.)localhost\.?$/.test(host);
