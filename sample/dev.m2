S My neighbour often brings a key .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why does Anna eat a pear ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Ben sell a cheap coat at home .
A 1 2|||R:VERB:SVA|||sells|||REQUIRED|||-NONE-|||0

S Our cousin is walking the station now .
A 4 4|||M:PREP|||to|||REQUIRED|||-NONE-|||0

S This morning his teacher drove to museum .
A 6 6|||M:DET|||the|||REQUIRED|||-NONE-|||0

S We is very kind today .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Peter can borrow a small phone .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My brothers plan to drive to museum .
A 6 6|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Her driver has ten phones .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last week Ben finished six essays .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why do my doctor walk to to the station ?
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 5 6|||U:PREP||||||REQUIRED|||-NONE-|||0

S When do he bring ten chair ?
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 5 6|||R:NOUN:NUM|||chairs|||REQUIRED|||-NONE-|||0

S When does the cousin going to the station ?
A 4 5|||R:VERB:FORM|||go|||REQUIRED|||-NONE-|||0

S David are writing four emails now .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S She always sells an phone .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S You never drives to the museum .
A 2 3|||R:VERB:SVA|||drive|||REQUIRED|||-NONE-|||0

S I waited for the doctor yesterday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why does Anna drive to the station ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night our friend takes a spoon .
A 4 5|||R:VERB:TENSE|||took|||REQUIRED|||-NONE-|||0

S His friends can carry an chair tomorrow .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S His brothers live to Tokyo .
A 3 4|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S Her teacher carries a key last week .
A 2 3|||R:VERB:TENSE|||carried|||REQUIRED|||-NONE-|||0

S The friend very tired today .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S My neighbour can take a bowl tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S her teacher brings two envelope every week .
A 0 1|||R:ORTH|||Her|||REQUIRED|||-NONE-|||0
A 4 5|||R:NOUN:NUM|||envelopes|||REQUIRED|||-NONE-|||0

S The student will walking to the airport tomorrow .
A 3 4|||R:VERB:FORM|||walk|||REQUIRED|||-NONE-|||0

S She does not finishing an article .
A 3 4|||R:VERB:FORM|||finish|||REQUIRED|||-NONE-|||0

S Her doctor washes a cup this morning .
A 2 3|||R:VERB:TENSE|||washed|||REQUIRED|||-NONE-|||0

S His doctors do not drive the museum .
A 5 5|||M:PREP|||to|||REQUIRED|||-NONE-|||0

S Does Lucy finish an letter ?
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Yesterday clara sold an orange .
A 1 2|||R:ORTH|||Clara|||REQUIRED|||-NONE-|||0

S His brother needs to finishing an essay .
A 4 5|||R:VERB:FORM|||finish|||REQUIRED|||-NONE-|||0

S Does our brother driving to the museum ?
A 3 4|||R:VERB:FORM|||drive|||REQUIRED|||-NONE-|||0

S Our friend needs to wait for doctor .
A 6 6|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Last year you washed six bowls .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He is driving to the market .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S David eats biscuit every morning .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S I walk to the cinema at home .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S my brothers are good at music .
A 0 1|||R:ORTH|||My|||REQUIRED|||-NONE-|||0

S I drive to the park every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her sister lives for Rome .
A 3 4|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S His cousin keen on football .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S I need to buying a camera .
A 3 4|||R:VERB:FORM|||buy|||REQUIRED|||-NONE-|||0

S We can sell an onion on Monday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is three pears in in the kitchen .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S Last night my neighbours listened to radio .
A 6 6|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Emma does not go to cinema .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S His brother is walking to the beach now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night the friends listened to the the radio .
A 6 7|||U:DET||||||REQUIRED|||-NONE-|||0

S Her sister is writing three letters now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our driver listens to the song after work .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last year her neighbour sits in the kitchen .
A 4 5|||R:VERB:TENSE|||sat|||REQUIRED|||-NONE-|||0

S There is a plate for the kitchen .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S He is listening of the radio .
A 3 4|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S Her driver lives on Tokyo .
A 3 4|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S My uncle does not selling a big phone .
A 4 5|||R:VERB:FORM|||sell|||REQUIRED|||-NONE-|||0
A 6 7|||R:ADJ|||large|||REQUIRED|||-NONE-|||0

S Yesterday you ate two cakes .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night Lucy walked to the station .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Does his student listening to the teacher ?
A 3 4|||R:VERB:FORM|||listen|||REQUIRED|||-NONE-|||0

S My cousins can walk the cinema on thursday .
A 4 4|||M:PREP|||to|||REQUIRED|||-NONE-|||0
A 7 8|||R:ORTH|||Thursday|||REQUIRED|||-NONE-|||0

S Her doctors are good at tennis .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His doctors usually borrow an envelope .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Does the student carry a cheap coat ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her cousin often bring an apple .
A 3 4|||R:VERB:SVA|||brings|||REQUIRED|||-NONE-|||0

S Our doctor hopes to drive to the cinema .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He borrow a bag every morning .
A 1 2|||R:VERB:SVA|||borrows|||REQUIRED|||-NONE-|||0

S There are three coats at the garage .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S Maria does not bring a big key .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our doctor must wash a spoon tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S You eat a orange every morning .
A 2 3|||R:DET|||an|||REQUIRED|||-NONE-|||0

S Anna does not drive to the beach .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why do I go to market ?
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Our uncle works in paris .
A 4 5|||R:ORTH|||Paris|||REQUIRED|||-NONE-|||0

S Her doctor always borrows a small key .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her teachers are interested of art .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S He writes five poem at home .
A 3 4|||R:NOUN:NUM|||poems|||REQUIRED|||-NONE-|||0

S There are six bananas in garage .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S My doctor goes to the cinema every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The cousin finishes four letters this morning .
A 2 3|||R:VERB:TENSE|||finished|||REQUIRED|||-NONE-|||0

S Clara borrows a big camera every day .
A 3 4|||R:ADJ|||large|||REQUIRED|||-NONE-|||0

S This morning our teacher finished an article .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His student sat in in the bedroom this morning .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S He sat in the bedroom last week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why does Omar writing a letter ?
A 3 4|||R:VERB:FORM|||write|||REQUIRED|||-NONE-|||0

S You does not listen to the teacher .
A 1 2|||R:VERB:SVA|||do|||REQUIRED|||-NONE-|||0

S The doctor eats banana every day .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0
A 4 5|||R:DET|||each|||REQUIRED|||-NONE-|||0

S Why does his neighbour sell six lamps ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night Ben wrote an email .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her sister is listening to the news now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last week you ate four oranges .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She wrote a letter last year .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning the driver walked to museum .
A 6 6|||M:DET|||the|||REQUIRED|||-NONE-|||0

S His brother sometimes washes a cup .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There are five envelope in the garden .
A 3 4|||R:NOUN:NUM|||envelopes|||REQUIRED|||-NONE-|||0

S We never wash ten cups .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning she finishes an email .
A 3 4|||R:VERB:TENSE|||finished|||REQUIRED|||-NONE-|||0

S Yesterday you listened to to the song .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S maria washed five spoons last year .
A 0 1|||R:ORTH|||Maria|||REQUIRED|||-NONE-|||0

S why does her doctor drive to the cinema ?
A 0 1|||R:ORTH|||Why|||REQUIRED|||-NONE-|||0

S She goes to the market at home .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She carry a camera every week .
A 1 2|||R:VERB:SVA|||carries|||REQUIRED|||-NONE-|||0

S his students should wash two cups tomorrow .
A 0 1|||R:ORTH|||His|||REQUIRED|||-NONE-|||0

S The cousins need to borrow two tickets .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her cousins brings five cakes at home .
A 2 3|||R:VERB:SVA|||bring|||REQUIRED|||-NONE-|||0

S Last year my doctor buys a banana .
A 4 5|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S She wants to bringing a coat .
A 3 4|||R:VERB:FORM|||bring|||REQUIRED|||-NONE-|||0

S Yesterday he carried a envelope .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S She sell a bag at home .
A 1 2|||R:VERB:SVA|||sells|||REQUIRED|||-NONE-|||0

S Our sisters sell ten chairs last week .
A 2 3|||R:VERB:TENSE|||sold|||REQUIRED|||-NONE-|||0

S We good at history .
A 1 1|||M:VERB|||are|||REQUIRED|||-NONE-|||0

S The sister works in tokyo .
A 4 5|||R:ORTH|||Tokyo|||REQUIRED|||-NONE-|||0

S Our sister is good at at music .
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S We is tired of art .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Yesterday he sits in the hall .
A 2 3|||R:VERB:TENSE|||sat|||REQUIRED|||-NONE-|||0

S i will walk to the station .
A 0 1|||R:ORTH|||I|||REQUIRED|||-NONE-|||0

S The doctor is buy six apples .
A 3 4|||R:VERB:FORM|||buying|||REQUIRED|||-NONE-|||0

S We plan to driving to the beach .
A 3 4|||R:VERB:FORM|||drive|||REQUIRED|||-NONE-|||0

S Our student can wait for the taxi on Tuesday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her sister brings an ticket after work .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S There is a pear in the the garden .
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S The student is listening to the teacher now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last week he waited for for the train .
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S She drove to the beach this morning .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is an onion in the bedroom .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My students has a small coat .
A 2 3|||R:VERB:SVA|||have|||REQUIRED|||-NONE-|||0

S I buy five umbrellas every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning they finish a book .
A 3 4|||R:VERB:TENSE|||finished|||REQUIRED|||-NONE-|||0

S My cousin work in London .
A 2 3|||R:VERB:SVA|||works|||REQUIRED|||-NONE-|||0

S the sisters do not write an book .
A 0 1|||R:ORTH|||The|||REQUIRED|||-NONE-|||0
A 5 6|||R:DET|||a|||REQUIRED|||-NONE-|||0

S They buy an apple after work .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His brother waits for the bus every morning .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S last week you waited for the bus .
A 0 1|||R:ORTH|||Last|||REQUIRED|||-NONE-|||0

S Lucy must borrow an big coat .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Clara buys a new umbrella last year .
A 1 2|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S She sat to the bedroom this morning .
A 2 3|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S There are a phone in in the kitchen .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S There are three plate in the hall .
A 3 4|||R:NOUN:NUM|||plates|||REQUIRED|||-NONE-|||0

S He does not sell ten banana .
A 5 6|||R:NOUN:NUM|||bananas|||REQUIRED|||-NONE-|||0

S Clara sits to the garage every week .
A 2 3|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S Anna is waiting for the the train now .
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S His doctors plan carry an envelope .
A 3 3|||M:VERB:FORM|||to|||REQUIRED|||-NONE-|||0

S He takes two umbrellas after work .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her neighbours wrote four essay last night .
A 4 5|||R:NOUN:NUM|||essays|||REQUIRED|||-NONE-|||0

S When does he carrying an envelope ?
A 3 4|||R:VERB:FORM|||carry|||REQUIRED|||-NONE-|||0

S Last year Clara washes a spoon .
A 3 4|||R:VERB:TENSE|||washed|||REQUIRED|||-NONE-|||0

S Anna sells an nice camera at home .
A 2 3|||R:DET|||a|||REQUIRED|||-NONE-|||0

S My neighbours have an old envelope .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her sister keen on music .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S Does the uncles borrow six bags ?
A 0 1|||R:VERB:SVA|||Do|||REQUIRED|||-NONE-|||0

S Her neighbour must sit in bedroom .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Yesterday he brought an egg .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She are interested in art .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S My neighbour finishes a poem every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her sister is keen to football .
A 4 5|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S She do not wait the bus .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 4 4|||M:PREP|||for|||REQUIRED|||-NONE-|||0

S Ben will bringing five envelopes tomorrow .
A 2 3|||R:VERB:FORM|||bring|||REQUIRED|||-NONE-|||0

S His drivers eats three cakes every week .
A 2 3|||R:VERB:SVA|||eat|||REQUIRED|||-NONE-|||0
A 5 6|||R:DET|||each|||REQUIRED|||-NONE-|||0

S When does they borrow an envelope ?
A 1 2|||R:VERB:SVA|||do|||REQUIRED|||-NONE-|||0

S When does she drive to hospital ?
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Last week the driver bought ten umbrella .
A 6 7|||R:NOUN:NUM|||umbrellas|||REQUIRED|||-NONE-|||0

S They drive for the airport after work .
A 2 3|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S They always listen to the news .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our brother buy a key every day .
A 2 3|||R:VERB:SVA|||buys|||REQUIRED|||-NONE-|||0

S Our teacher keen on history .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S Our neighbours wash five plates at home .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His brother is carrying a lamp .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The teacher should drive to the library .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night she carried four bags .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They are tired of art .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Lucy is keen on on history .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S My doctors have five bag .
A 4 5|||R:NOUN:NUM|||bags|||REQUIRED|||-NONE-|||0

S He are good at music .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S Our teacher washes a plate this morning .
A 2 3|||R:VERB:TENSE|||washed|||REQUIRED|||-NONE-|||0

S Her cousin will wait for the taxi tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our friend carries an new chair after work .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Our sisters sell an umbrella this morning .
A 2 3|||R:VERB:TENSE|||sold|||REQUIRED|||-NONE-|||0

S Our cousin very busy today .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S He plans finish an article .
A 2 2|||M:VERB:FORM|||to|||REQUIRED|||-NONE-|||0

S His sisters listen of the news every morning .
A 3 4|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S Lucy does not finish ten essay .
A 5 6|||R:NOUN:NUM|||essays|||REQUIRED|||-NONE-|||0

S Yesterday my neighbour borrowed phone .
A 4 4|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Peter will walking to the station tomorrow .
A 2 3|||R:VERB:FORM|||walk|||REQUIRED|||-NONE-|||0

S The neighbour usually walks to the the park .
A 2 3|||R:ADV|||normally|||REQUIRED|||-NONE-|||0
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S Anna sit in the kitchen after work .
A 1 2|||R:VERB:SVA|||sits|||REQUIRED|||-NONE-|||0

S He is keen at music .
A 3 4|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S Anna will finish article .
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||0

S This morning we waited for train .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S My brother will borrow a phone in Saturday .
A 6 7|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S The doctors has four keys .
A 2 3|||R:VERB:SVA|||have|||REQUIRED|||-NONE-|||0

S This morning she waited for the the train .
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S He plans to borrow a key .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Tom walks to the the beach every week .
A 3 4|||U:DET||||||REQUIRED|||-NONE-|||0

S His doctors carry four chair every day .
A 4 5|||R:NOUN:NUM|||chairs|||REQUIRED|||-NONE-|||0

S Omar is finishing a book .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My friend will drive to the museum on Friday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My sisters are good at at history .
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S Yesterday her drivers finish a book .
A 3 4|||R:VERB:TENSE|||finished|||REQUIRED|||-NONE-|||0

S Why do they wash bowl ?
A 4 4|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Our brother very late today .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S Our teachers must buying three bags tomorrow .
A 3 4|||R:VERB:FORM|||buy|||REQUIRED|||-NONE-|||0

