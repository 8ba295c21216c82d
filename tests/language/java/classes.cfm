<cfscript>
include "../show.cfm";

function java(name) { return createObject("java", "java." & name); }
show([javaCast("int", 1.9), javaCast("long", "12"), javaCast("double", "1.5"), javaCast("float", 1.5), javaCast("boolean", "yes"), javaCast("string", 1), javaCast("short", -1.9), javaCast("byte", 200), javaCast("char", "abc"), javaCast("bigdecimal", "1.50"), javaCast("int", 3000000000), javaCast("java.lang.String", 1), javaCast("object", [1]), javaCast("integer", 2)]);
show([javaCast("string[]", [1, 2]), javaCast("int[]", ["1", 2.5]), toBase64(javaCast("byte[]", [97, -1]))]);
showErrorType(() => javaCast("int", "x"));
show(java("lang.StringBuilder").init("a").append(1).append(true).append(1.5).append("z").toString());
show((() => { var b = java("lang.StringBuilder").init(16); b.append("hello"); return [b.length(), b.charAt(1), b.indexOf("l"), b.substring(1, 3), len(b), "#b#", isSimpleValue(b)]; })());
show((() => { var b = java("lang.StringBuilder"); b.append("hello"); b.insert(0, ">").reverse().deleteCharAt(0); b.setLength(3); return b.toString(); })());
show(java("lang.StringBuilder").init("hello").delete(1, 3).replace(0, 1, "JJ").toString());
showError(() => java("lang.StringBuilder").init("a").charAt(3));
show([java("lang.System").currentTimeMillis() > 1e12, java("lang.System").nanoTime() > 0, java("lang.System").lineSeparator() == (server.os.name contains "Windows" ? chr(13) : "") & chr(10)]);
show((() => { var u = java("util.UUID").randomUUID(); return [len(u.toString()), len("#u#"), u.version(), u.equals(u), isSimpleValue(u)]; })());
show(java("util.UUID").fromString("123E4567-e89b-12d3-a456-426614174000").toString());
showError(() => java("util.UUID").fromString("x"));
show((() => { var n = java("util.concurrent.atomic.AtomicInteger").init(5); return [n.get(), n.incrementAndGet(), n.getAndIncrement(), n.decrementAndGet(), n.getAndDecrement(), n.addAndGet(10), n.getAndAdd(1), n.getAndSet(2), n.compareAndSet(1, 3), n.compareAndSet(2, 3), n.intValue(), n.toString(), "n=#n#", n + 1]; })());
show(java("util.concurrent.atomic.AtomicInteger").init(2147483647).incrementAndGet());
show(java("util.concurrent.atomic.AtomicLong").init().incrementAndGet());
show((() => { var b = java("util.concurrent.atomic.AtomicBoolean").init(); return [b.get(), b.compareAndSet(false, true), b.compareAndSet(false, true), b.getAndSet(false), b.get()]; })());
function map() { return java("util.concurrent.ConcurrentHashMap").init(); }
show((() => { var m = map(); return [m.put("a", 1), m.put("a", 2), m.putIfAbsent("a", 3), m.putIfAbsent("A", 4), m.get("a"), m.get("z"), m.size(), m.containsKey("A"), m.remove("A"), m.getOrDefault("z", 0), m.isEmpty(), m.replace("a", 5), m.replace("a", 1, 6), m.remove("a", 5)]; })());
show((() => { var m = map(); m["a"] = 1; m.b = 2; return [isStruct(m), isObject(m), structKeyExists(m, "a"), structKeyExists(m, "A"), structCount(m), m.keyExists("a")]; })());
show((() => { var m = map(); m.put("a", 1); var r = []; for (var k in m) r.append(k); for (var k in m.keySet()) r.append(k); return [r, m.keySet().toArray()]; })());
showError(() => map().put("a", javaCast("null", "")));
show((() => { var m = map(); m.put("a", 1); return [m.get("a") ?: "none", m.get("b") ?: "none", isNull(m.get("a")), isNull(m.get("b")), m?.get("a")]; })());
show((() => { var m = map(); m.putAll(["a": 1]); return [m.containsValue(1), m.mappingCount(), m.remove("a", 2), m.size()]; })());
show((() => { var a = [1, 2]; a.add(3); a.addAll([4]); return [a.size(), a.get(0), a.indexOf(2), a.indexOf(9), a.subList(0, 2), a.toArray()]; })());
showErrorType(() => [1].get(1));
show((() => { var d = createDate(2020, 1, 2); var e = createDate(2021, 1, 2); return [d.getTime(), d.before(e), d.after(e), d.equals(e), d.compareTo(e)]; })());
show((() => { var n = java("util.concurrent.atomic.AtomicInteger").init(); var m = map(); arrayEach([].set(1, 400, 1), (v, i) => m.putIfAbsent("k" & n.incrementAndGet() mod 50, i), true, 8); return [n.get(), m.size()]; })());
show(new java.lang.StringBuilder("x").append("y").toString());
show((() => { var b = java("util.concurrent.atomic.AtomicBoolean").init(true); b.set(false); return b.toString(); })());
</cfscript>
