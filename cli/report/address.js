/* Addresses. "#SESSION/17?search=test" is record 17 of the session with that id, in a list that was
 * searched, and "#" is the overview. Nothing in one depends on what else the report holds, so a
 * link still works when the report is made again. */
/* global el */
/* exported nameSessions, addressOf, readAddress, noteAddress, recordLink, Filters */

/* Copies from several machines may share an id, and then the first record tells them apart. */
function nameSessions(sessions) {
  const byId = new Map();
  sessions.forEach((session) => byId.set(session.session, byId.has(session.session)));
  const byName = new Map();
  for (const session of sessions) {
    const full = `${session.session}~${session.first_hash}`;
    session.name = byId.get(session.session) ? full : session.session;
    for (const name of [session.session, full]) byName.set(name, byName.get(name) || session);
  }
  return byName;
}

function addressOf(session, seq, values = {}) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return `#${session ? encodeURIComponent(session.name) : ''}${seq ? `/${Number(seq)}` : ''}` +
    (query && `?${query}`);
}

function readAddress() {
  const [, name, seq, query] = /^#?([^/?]*)(?:\/(\d*))?[^?]*\??(.*)$/.exec(location.hash);
  return {
    name: new URLSearchParams(`name=${name}`).get('name'), seq: Number(seq),
    values: Object.fromEntries(new URLSearchParams(query)),
  };
}

/* Makes the address say where we are, with no new step in the history. */
function noteAddress(session, seq, values) {
  history.replaceState(null, '', addressOf(session, seq, values));
}

function recordLink(session, seq, content, values) {
  return el('a', {href: addressOf(session, seq, values)}, content);
}

/* A search box and menus whose values are kept in the address, so going back finds them again. */
class Filters {
  constructor(session, controls, refresh) {
    Object.assign(this, {session, controls, refresh});
    for (const control of Object.values(controls)) {
      control.addEventListener('input', () => this.choose(this.values(), true));
    }
  }

  values() {
    return Object.fromEntries(Object.entries(this.controls).map(([key, {value}]) => [key, value]));
  }

  read() {
    const values = this.values();
    return {...values, words: values.search.toLowerCase().split(/\s+/).filter(Boolean)};
  }

  set(values, isNew = false) {
    const changed = Object.entries(this.controls)
      .filter(([key, control]) => control.value !== (values[key] || ''));
    changed.forEach(([key, control]) => (control.value = values[key] || ''));
    if (isNew || changed.length > 0) this.refresh();
  }

  choose(values, isNew = false) {
    this.set(values, isNew);
    noteAddress(this.session, '', values);
  }
}
