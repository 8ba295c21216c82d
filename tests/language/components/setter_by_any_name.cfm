<cfinclude template="../show.cfm"><cfscript>
stepper = new Stepper();
show(stepper.setStep(value = 4).getStep());
show(stepper.setStep(other = 1, step = 2).getStep());
showErrorType(function() { stepper.setStep(value = "many"); });
</cfscript>
