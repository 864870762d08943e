<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE glassfish-web-app PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Servlet 3.0//EN"
    "http://glassfish.org/dtds/glassfish-web-app_3_0-1.dtd">
<!-- For Payara alone: one group for each role, whether or not the default principal-to-role mapping is on. -->
<glassfish-web-app>
  <security-role-mapping>
    <role-name>parley-viewer</role-name>
    <group-name>${ENV=PARLEY_VIEWER_GROUP:parley-viewer}</group-name>
  </security-role-mapping>
  <security-role-mapping>
    <role-name>parley-operator</role-name>
    <group-name>${ENV=PARLEY_OPERATOR_GROUP:parley-operator}</group-name>
  </security-role-mapping>
  <!-- Payara ignores the cookie attribute in web.xml. -->
  <session-config>
    <cookie-properties>
      <property name="cookieSameSite" value="Lax"/>
    </cookie-properties>
  </session-config>
</glassfish-web-app>
