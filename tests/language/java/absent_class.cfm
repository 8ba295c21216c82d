<cfinclude template="../show.cfm"><cfscript>
// Frameworks probe for classes like these.
showErrorType(() => createObject("java", "com.example.absent.Agent"));
showErrorType(() => createObject("java", "com.intergral.fusionreactor.api.FRAPI"));
showErrorType(() => createObject("java", "org.apache.poi.ss.usermodel.Workbook"));
showErrorType(() => createObject("java", "javassist.ClassPool"));
</cfscript>
