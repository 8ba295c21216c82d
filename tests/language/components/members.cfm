<cfscript>
function show(value) { writeOutput(serializeJSON(value) & chr(10)); }
function reveal() { return variables.secret; }
animal = new Animal(nickname = "Tom");
show([animal.getLegs(), animal.getNickname(), animal.setLegs(3).getLegs(), isNull(new Animal().getNickname())]);
show([structKeyExists(animal, "speak"), structKeyExists(animal, "whisper"), animal.whisperThroughThis()]);
animal.reveal = reveal;
show(animal.reveal());
structDelete(animal, "speak");
show([structKeyExists(animal, "speak"), structKeyExists(new Animal(), "speak")]);
copy = duplicate(animal).setLegs(2);
show([animal.getLegs(), copy.getLegs()]);
for (attempt in [() => animal.whisper(), () => animal.secret, () => animal.setLegs("many"), () => new Nothing()]) {
    try { attempt(); } catch (any e) { show(e.type); }
}
</cfscript>
