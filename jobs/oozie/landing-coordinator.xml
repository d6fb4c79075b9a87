<?xml version="1.0" encoding="UTF-8"?>
<!-- Every 15 minutes, loads the new files of a landing folder. Name it in oozie.coord.application.path. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="saltload-landing"
                 frequency="${coord:minutes(15)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <!-- One run finds all that has arrived, so missed ones need no catching up. -->
    <execution>LAST_ONLY</execution>
  </controls>
  <action>
    <workflow>
      <app-path>${workflowPath}/landing-workflow.xml</app-path>
    </workflow>
  </action>
</coordinator-app>
