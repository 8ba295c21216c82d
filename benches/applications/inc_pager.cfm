<cfoutput><nav><cfloop from="#max(1, current - 3)#" to="#current + 3#" index="p"><cfif p EQ current><b>#p#</b><cfelse><a href="?page=#p#&amp;nights=#nights#">#p#</a></cfif></cfloop></nav></cfoutput>
