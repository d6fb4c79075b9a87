<?xml version="1.0" encoding="UTF-8"?>
<!-- Cleans a feed's work folder, and deletes its old rows. To keep those, leave retentionFile empty. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="saltload-upkeep">
  <parameters>
    <property><name>jobFile</name></property>
    <property><name>retentionFile</name><value></value></property>
    <property><name>cleanAfter</name></property>
    <property><name>hbaseSite</name></property>
  </parameters>

  <credentials>
    <!-- Used only where job.properties sets oozie.credentials.skip=false. -->
    <credential name="hbase" type="hbase"/>
  </credentials>

  <start to="clean"/>

  <action name="clean" cred="hbase" retry-max="3" retry-interval="5">
    <java>
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <job-xml>${hbaseSite}</job-xml>
      <main-class>io.saltload.cli.Main</main-class>
      <arg>clean</arg>
      <arg>--job</arg>
      <arg>feed.properties</arg>
      <arg>--older-than</arg>
      <arg>${cleanAfter}</arg>
      <arg>--json</arg>
      <file>${jobFile}#feed.properties</file>
      <capture-output/>
    </java>
    <ok to="has-retention"/>
    <error to="failed"/>
  </action>

  <decision name="has-retention">
    <switch>
      <case to="end">${empty wf:conf('retentionFile')}</case>
      <default to="retain"/>
    </switch>
  </decision>

  <action name="retain" cred="hbase" retry-max="3" retry-interval="5">
    <java>
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <job-xml>${hbaseSite}</job-xml>
      <main-class>io.saltload.cli.Main</main-class>
      <arg>delete</arg>
      <arg>--job</arg>
      <arg>retention.properties</arg>
      <arg>--json</arg>
      <file>${retentionFile}#retention.properties</file>
      <capture-output/>
    </java>
    <ok to="end"/>
    <error to="failed"/>
  </action>

  <kill name="failed">
    <message>Saltload failed: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>

  <end name="end"/>
</workflow-app>
