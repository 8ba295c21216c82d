<cfscript>
function show(value) { writeOutput(serializeJSON(value) & chr(10)); }
function walk(Pet pet) { return pet.fetch(); }
puppy = new Puppy("Rex");
show([puppy.speak(), puppy.getNickname(), puppy.kingdom, walk(puppy)]);
show([isInstanceOf(puppy, "Animal"), isInstanceOf(puppy, "Pet"), isInstanceOf(new Animal(), "Dog")]);
show([puppy.sit(1, 2), puppy.roll(times = 3)]);
show(createObject("component", "dog").init("Fido").getNickname());
show([invoke(puppy, "sound"), invoke("Animal", "sound"), puppy["fetch"]()]);
metadata = getMetadata(puppy);
show([listLast(metadata.name, "."), listLast(metadata.extends.extends.name, "."), arrayLen(metadata.functions)]);
</cfscript>
