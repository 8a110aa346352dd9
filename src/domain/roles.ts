/** What someone who may push can do in a repository, from least to most. */
export const ROLES = ['write', 'maintain', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Whom something is reserved for: the least role, or some logins. */
export type Reservation = Role | readonly string[];

/** Someone with write access. Their role is asked for only where it matters, and is kept as it was then. */
export interface Actor {
  by: string;
  role?: Role;
}

export function isAmong({ by, role = 'write' }: Actor, reservation: Reservation = 'write'): boolean {
  return typeof reservation === 'string'
    ? ROLES.indexOf(role) >= ROLES.indexOf(reservation)
    : reservation.some((login) => login.toLowerCase() === by.toLowerCase());
}

/** Whether it takes more than a login to tell who is among them. */
export function needsRole(reservation: Reservation): boolean {
  return reservation === 'maintain' || reservation === 'admin';
}
