<cfscript>
before = Animal::made;
new Animal();
new Dog("Rex");
writeOutput((Animal::made - before) & " " & (Animal::census() - before) & " " & (Dog::census() - before));
</cfscript>
