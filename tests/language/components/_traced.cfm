<cfset places = new Guarded().places()>
