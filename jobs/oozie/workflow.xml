<?xml version="1.0" encoding="UTF-8"?>
<!-- Loads what is new in a range of one feed's hours. Put saltload.jar and the jars that `hbase mapredcp` lists in lib/ beside this file. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="saltload">
  <parameters>
    <property><name>jobFile</name></property>
    <property><name>hbaseSite</name></property>
    <property><name>from</name></property>
    <property><name>to</name></property>
  </parameters>

  <credentials>
    <!-- Used only where job.properties sets oozie.credentials.skip=false. -->
    <credential name="hbase" type="hbase"/>
  </credentials>

  <start to="load"/>

  <!-- Saltload throws when the cluster fails, which Oozie retries. It exits for bad options or a held file, which Oozie does not. -->
  <action name="load" cred="hbase" retry-max="3" retry-interval="5">
    <java>
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <job-xml>${hbaseSite}</job-xml>
      <main-class>io.saltload.cli.Main</main-class>
      <!-- A backfill of one window, so that the job file's input may hold {yyyy-MM-dd} patterns. -->
      <arg>backfill</arg>
      <arg>--job</arg>
      <arg>feed.properties</arg>
      <arg>--from</arg>
      <arg>${from}</arg>
      <arg>--to</arg>
      <arg>${to}</arg>
      <arg>--every</arg>
      <arg>9999d</arg>
      <arg>--only-new</arg>
      <arg>--allow-missing</arg>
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
