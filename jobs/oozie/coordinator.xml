<?xml version="1.0" encoding="UTF-8"?>
<!-- Every hour, loads the hour that has just ended. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="saltload-hourly"
                 frequency="${coord:hours(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <!-- Loads may overlap, so a coordinator that is behind can catch up. -->
    <concurrency>4</concurrency>
  </controls>
  <action>
    <workflow>
      <app-path>${workflowPath}</app-path>
      <configuration>
        <property>
          <name>from</name>
          <value>${coord:dateOffset(coord:nominalTime(), -1, 'HOUR')}</value>
        </property>
        <property>
          <name>to</name>
          <value>${coord:nominalTime()}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
