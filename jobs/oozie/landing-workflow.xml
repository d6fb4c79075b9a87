<?xml version="1.0" encoding="UTF-8"?>
<!-- Loads the new files of a landing folder. Put saltload.jar and the jars that `hbase mapredcp` lists in lib/ beside this file. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="saltload-landing">
  <parameters>
    <property><name>jobFile</name></property>
    <property><name>hbaseSite</name></property>
  </parameters>

  <credentials>
    <!-- Used only where job.properties sets oozie.credentials.skip=false. -->
    <credential name="hbase" type="hbase"/>
  </credentials>

  <start to="load"/>

  <action name="load" cred="hbase" retry-max="3" retry-interval="5">
    <java>
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <job-xml>${hbaseSite}</job-xml>
      <main-class>io.saltload.cli.Main</main-class>
      <arg>load</arg>
      <arg>--job</arg>
      <arg>feed.properties</arg>
      <arg>--only-new</arg>
      <arg>--json</arg>
      <file>${jobFile}#feed.properties</file>
      <capture-output/>
    </java>
    <ok to="end"/>
    <error to="failed"/>
  </action>

  <kill name="failed">
    <message>Saltload failed: ${wf:errorMessage('load')}</message>
  </kill>

  <end name="end"/>
</workflow-app>
